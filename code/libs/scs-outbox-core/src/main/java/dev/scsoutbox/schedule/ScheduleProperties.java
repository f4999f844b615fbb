package dev.scsoutbox.schedule;

import dev.scsoutbox.internal.config.Amounts;
import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.ConstructorBinding;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings of scheduled messages.
 *
 * @param pollInterval Time between looks for scheduled messages that are due.
 */
@ConfigurationProperties("scs-outbox.schedule")
record ScheduleProperties(Duration pollInterval) {

    private static final String POLL_INTERVAL = "750ms";

    @ConstructorBinding
    ScheduleProperties(@DefaultValue(POLL_INTERVAL) String pollInterval) {
        this(Amounts.duration("schedule.poll-interval", pollInterval, POLL_INTERVAL));
    }

    ScheduleProperties {
        OutboxConfigurationException.check(
                pollInterval.toMillis() > 0, "schedule.poll-interval", pollInterval, "a positive duration, such as 1s");
    }
}
