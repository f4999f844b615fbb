package dev.scsoutbox.store;

import java.time.Instant;
import java.util.Locale;

/**
 * Says that a group, or a whole destination, waits because its first message failed.
 *
 * @param destination the message's destination
 * @param group the group's number, which is positive, or {@link #WHOLE_DESTINATION} for the whole destination
 * @param strategy the grouping strategy under which that number has its meaning
 * @param messageId the message that failed
 * @param reason the kind of failure
 * @param errorClass the name of the exception's class; never its text, which may quote the message. For {@link Reason#INCOMPATIBLE}, what is missing
 * @param attempts the failures in a row
 * @param since the time of the first of them
 * @param nextAttempt when to try again
 */
public record Hold(
        String destination,
        long group,
        String strategy,
        String messageId,
        Reason reason,
        String errorClass,
        int attempts,
        Instant since,
        Instant nextAttempt) {

    /** The number of the group that is a whole destination. A message whose own group can't be told belongs to it. */
    public static final long WHOLE_DESTINATION = 0;

    /** Why a message wasn't published. */
    public enum Reason {
        /** The broker or a serializer rejected this message. */
        REFUSED,
        /** The stored message can't be decoded or grouped. */
        UNREADABLE,
        /** Not the message's fault: an outage, a missing permission or a wrong setting. */
        UNREACHABLE,

        /** The instance that tried lacks a binding, a setting or a class that the message was sent with. */
        INCOMPATIBLE;

        /** As logs, meters and the endpoint show it. */
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
