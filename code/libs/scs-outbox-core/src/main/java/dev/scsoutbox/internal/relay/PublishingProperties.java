package dev.scsoutbox.internal.relay;

import static dev.scsoutbox.internal.errors.OutboxConfigurationException.check;
import static java.util.Objects.requireNonNullElse;

import dev.scsoutbox.internal.config.Amounts;
import dev.scsoutbox.internal.config.OutboxProperties;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.ConstructorBinding;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.core.env.Environment;
import org.springframework.scheduling.Trigger;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.support.CronExpression;
import org.springframework.scheduling.support.CronTrigger;
import org.springframework.scheduling.support.PeriodicTrigger;
import org.springframework.util.StringUtils;

/**
 * The settings of the relay.
 *
 * @param enabled Whether this instance publishes. If false, it only captures.
 * @param batchSize Most messages of a destination that are sent at a time. If not set, it follows the distance to the broker. Refreshable.
 * @param groupingStrategy Which messages keep their order and wait for each other.
 * @param paused Whether to stop all publishing by this instance. Capture goes on. Refreshable.
 * @param pausedDestinations Destinations to which this instance doesn't publish. Refreshable.
 * @param afterCommit Whether a commit wakes the relay, ahead of the next poll. If not set, it does unless the application sets a schedule.
 * @param retry The back-off after a failure.
 * @param scheduler The schedule and the lock.
 */
@ConfigurationProperties(PublishingProperties.PREFIX)
record PublishingProperties(
        @DefaultValue("true") boolean enabled,
        @Nullable Integer batchSize,
        @DefaultValue("DESTINATION") Strategy groupingStrategy,
        @DefaultValue("false") boolean paused,
        @DefaultValue List<String> pausedDestinations,
        @Nullable Boolean afterCommit,
        @DefaultValue Retry retry,
        @DefaultValue Scheduler scheduler) {

    static final String PREFIX = "scs-outbox.publishing";

    PublishingProperties {
        check(batchSize == null || batchSize > 0, "publishing.batch-size", batchSize, "1 or more");
        pausedDestinations = OutboxProperties.tidy(pausedDestinations);
    }

    /**
     * Returns these settings with {@code afterCommit} decided. Its default is false if the application has set a
     * schedule, since the application may count on nothing being published between polls.
     */
    PublishingProperties settledIn(Environment environment) {
        boolean scheduled = Stream.of("fixed-rate", "cron-expression", "initial-delay")
                .anyMatch(name -> StringUtils.hasText(Binder.get(environment)
                        .bind(PREFIX + ".scheduler." + name, String.class)
                        .orElse("")));
        return new PublishingProperties(
                enabled,
                batchSize,
                groupingStrategy,
                paused,
                pausedDestinations,
                requireNonNullElse(afterCommit, !scheduled),
                retry,
                scheduler);
    }

    boolean wakesAfterCommit() {
        return Boolean.TRUE.equals(afterCommit);
    }

    boolean isPaused(String destination) {
        return paused || pausedDestinations.contains(destination);
    }

    private static void checkPositive(Duration value, String property) {
        check(value.toMillis() > 0, "publishing." + property, value, "a positive duration, such as 5s");
    }

    enum Strategy {
        DESTINATION,
        KAFKA_MESSAGE_KEY,
        CUSTOM_GROUPING_KEY
    }

    /**
     * The back-off after a failure.
     *
     * @param initialDelay Wait after a group's first failure. It doubles with each further one.
     * @param maxDelay Longest wait between attempts.
     * @param maxAttempts Refusals after which a message is parked, which gives up its order. If not set, it never is.
     */
    record Retry(
            Duration initialDelay,
            Duration maxDelay,
            @Nullable Integer maxAttempts) {

        private static final String INITIAL_DELAY = "1s";
        private static final String MAX_DELAY = "30s";

        @ConstructorBinding
        Retry(
                @DefaultValue(INITIAL_DELAY) String initialDelay,
                @DefaultValue(MAX_DELAY) String maxDelay,
                @Nullable Integer maxAttempts) {
            this(
                    Amounts.duration("publishing.retry.initial-delay", initialDelay, INITIAL_DELAY),
                    Amounts.duration("publishing.retry.max-delay", maxDelay, MAX_DELAY),
                    maxAttempts);
        }

        Retry {
            check(maxAttempts == null || maxAttempts > 0, "publishing.retry.max-attempts", maxAttempts, "1 or more");
            checkPositive(initialDelay, "retry.initial-delay");
            check(
                    maxDelay.compareTo(initialDelay) >= 0,
                    "publishing.retry.max-delay",
                    maxDelay,
                    "at least scs-outbox.publishing.retry.initial-delay");
        }
    }

    /**
     * The schedule and the lock.
     *
     * @param taskName Name of the ShedLock lock. If not set, outboxPublishingTask; a new outbox in a table of its own gets a name of its own.
     * @param fixedRate Time between polls. A bare number is milliseconds.
     * @param cronExpression Cron expression that replaces the fixed rate. "-" turns the schedule off.
     * @param initialDelay Wait before the first poll, with a fixed rate only.
     * @param lockAtMostFor Longest that one instance keeps the lock in a row.
     * @param lease How long the lock is taken for between renewals, and so how soon a dead holder is replaced.
     */
    record Scheduler(
            @Nullable String taskName,
            Duration fixedRate,
            @Nullable String cronExpression,
            @Nullable Duration initialDelay,
            Duration lockAtMostFor,
            Duration lease) {

        private static final String FIXED_RATE = "5000";
        private static final String LOCK_AT_MOST_FOR = "5m";
        private static final String LEASE = "10s";

        @ConstructorBinding
        Scheduler(
                @Nullable String taskName,
                @DefaultValue(FIXED_RATE) String fixedRate,
                @Nullable String cronExpression,
                @Nullable String initialDelay,
                @DefaultValue(LOCK_AT_MOST_FOR) String lockAtMostFor,
                @DefaultValue(LEASE) String lease) {
            this(
                    taskName,
                    Amounts.duration("publishing.scheduler.fixed-rate", fixedRate, FIXED_RATE),
                    cronExpression,
                    StringUtils.hasText(initialDelay)
                            ? Amounts.duration("publishing.scheduler.initial-delay", initialDelay, "0")
                            : null,
                    Amounts.duration("publishing.scheduler.lock-at-most-for", lockAtMostFor, LOCK_AT_MOST_FOR),
                    Amounts.duration("publishing.scheduler.lease", lease, LEASE));
        }

        Scheduler {
            taskName = taskName != null ? taskName.strip() : null;
            check(
                    taskName == null || (!taskName.isEmpty() && taskName.length() <= 64),
                    "publishing.scheduler.task-name",
                    taskName,
                    "a name of 1 to 64 characters");
            checkPositive(fixedRate, "scheduler.fixed-rate");
            check(lease.toSeconds() >= 1, "publishing.scheduler.lease", lease, "1s or more");
            check(lockAtMostFor.toSeconds() >= 1, "publishing.scheduler.lock-at-most-for", lockAtMostFor, "1s or more");
            cronExpression = StringUtils.hasText(cronExpression) ? cronExpression.strip() : null;
            check(
                    cronExpression == null
                            || cronExpression.equals(Scheduled.CRON_DISABLED)
                            || CronExpression.isValidExpression(cronExpression),
                    "publishing.scheduler.cron-expression",
                    cronExpression,
                    "a Spring cron expression of six fields, or to - for no schedule");
            check(
                    initialDelay == null || (!initialDelay.isNegative() && cronExpression == null),
                    "publishing.scheduler.initial-delay",
                    initialDelay,
                    "zero or more with a fixed rate, and remove it with a cron expression");
        }

        /** Empty if the schedule is off. */
        Optional<Trigger> trigger() {
            if (cronExpression != null) {
                return Optional.of(cronExpression)
                        .filter(cron -> !cron.equals(Scheduled.CRON_DISABLED))
                        .map(CronTrigger::new);
            }
            // A poll only signals the relay and takes no time, so a fixed delay acts as a fixed rate. Unlike a fixed
            // rate, it doesn't catch up with a burst of polls after the process was suspended.
            PeriodicTrigger trigger = new PeriodicTrigger(fixedRate);
            trigger.setInitialDelay(requireNonNullElse(initialDelay, Duration.ZERO));
            return Optional.of(trigger);
        }
    }
}
