package dev.scsoutbox.operations;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The state of the whole outbox.
 *
 * @param time the store's time at this reading
 * @param otherOwner the application that the outbox belongs to, if that is another. All else is then empty
 * @param lockHolder the instance that holds the lock, or held it last
 * @param publisher the instance that has been publishing within the last few seconds, if one has
 * @param allPaused whether an operator has paused {@code *}
 * @param pending how many messages wait; estimated if a destination has more than {@link #EXACT_UP_TO}
 * @param deadLetters how many are parked; estimated above that number too
 * @param scheduled how many are to be sent later; estimated above that number too
 * @param nextDue when the first of those is due
 * @param destinations by name: those that are declared, paused or have messages, and those that have had any within a day
 * @param cdc the connector's replication slot, where CDC publishes
 * @param fencing for each destination that should be fenced and is not, or not fully, what the broker lacks
 */
public record OutboxStatus(
        Instant time,
        @Nullable String otherOwner,
        @Nullable String lockHolder,
        @Nullable String publisher,
        boolean allPaused,
        long pending,
        long deadLetters,
        long scheduled,
        @Nullable Instant nextDue,
        List<Destination> destinations,
        @Nullable Slot cdc,
        Map<String, String> fencing) {

    /** Counting stops here, so that it stays cheap. */
    public static final int EXACT_UP_TO = 10_000;

    /**
     * The state of one topic or exchange.
     *
     * @param name its name
     * @param pending how many messages wait, up to {@link #EXACT_UP_TO}
     * @param more whether there are more than that
     * @param oldestAgeSeconds the age of the oldest, by the store's clock
     * @param ratePerSecond how many messages the relay has published a second, on average over about the last ten
     * @param heldGroups how many of its groups wait for a message that failed
     * @param nextAttempt when the next of those is due to be tried
     * @param paused whether an operator, or this instance's properties, have paused it
     * @param pausedBy which of them. If several have, it is the first in the order of {@link PausedBy}
     * @param unreachableSince when the present outage began, if there is one
     * @param missing what the instance that last tried lacks for some of its messages, if anything
     */
    public record Destination(
            String name,
            long pending,
            boolean more,
            double oldestAgeSeconds,
            double ratePerSecond,
            long heldGroups,
            @Nullable Instant nextAttempt,
            boolean paused,
            @Nullable PausedBy pausedBy,
            @Nullable Instant unreachableSince,
            @Nullable String missing) {}

    /** What has paused a destination. */
    public enum PausedBy {
        /** An operator has paused it by its name. */
        @JsonProperty("operator")
        OPERATOR,
        /** An operator has paused all destinations. */
        @JsonProperty("all")
        ALL,
        /** A property of the instance that answers. */
        @JsonProperty("property")
        PROPERTY
    }

    /**
     * The state of CDC's replication slot.
     *
     * @param name its name
     * @param state whether the connector reads it
     * @param lagBytes how much of the server's log the connector has yet to confirm
     * @param problem what is wrong and what to do, unless it is streaming
     */
    public record Slot(
            String name,
            State state,
            @Nullable Long lagBytes,
            @Nullable String problem) {

        /** Whether the connector reads the slot. */
        public enum State {

            /** The connector is reading it. */
            @JsonProperty("streaming")
            STREAMING,

            /** Nobody is reading it, as during the connector's snapshot. */
            @JsonProperty("inactive")
            INACTIVE,

            /** It doesn't exist. */
            @JsonProperty("missing")
            MISSING,

            /** The server no longer has the log that it needs. */
            @JsonProperty("lost")
            LOST,

            /** It belongs to another database. */
            @JsonProperty("foreign")
            FOREIGN
        }
    }

    /** For how many seconds a scheduled message has been due, and has not gone to the outbox. */
    public double overdueSeconds() {
        return nextDue == null ? 0 : Math.max(0, Duration.between(nextDue, time).toMillis()) / 1000.0;
    }

    /** The destination with the oldest message, leaving out the paused ones. */
    public Optional<Destination> furthestBehind() {
        return destinations.stream()
                .filter(destination -> !destination.paused())
                .max(Comparator.comparingDouble(Destination::oldestAgeSeconds));
    }
}
