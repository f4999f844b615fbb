package dev.scsoutbox.operations;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Which archived messages to send again. One call takes at most 10,000.
 *
 * @param destination their destination
 * @param from the earliest time of capture
 * @param to the end of that span, which is left out
 * @param newIds whether they get new ids, so that consumers won't take them for duplicates
 * @param after what the call before returned, if any
 * @param dryRun whether only to count them
 */
public record Replay(
        String destination,
        Instant from,
        Instant to,
        boolean newIds,
        @Nullable String after,
        boolean dryRun) {

    private static final Instant LATEST = Instant.parse("9999-01-01T00:00:00Z");

    /** Throws an {@link OperationException} for a bad argument. */
    public Replay {
        destination = Arguments.destination(destination);
        if (from.isBefore(Instant.EPOCH)) {
            throw OperationException.badArgument("from", "in 1970 or later");
        }
        if (!to.isAfter(from) || to.isAfter(LATEST)) {
            throw OperationException.badArgument("to", "later than from, and before the year 9999");
        }
    }

    /**
     * What a call did.
     *
     * @param matched how many messages it found
     * @param replayed how many it copied
     * @param skipped how many it left out, or in a dry run would, because their id is pending or dead
     * @param after where to go on, if there are more
     */
    public record Result(
            int matched,
            int replayed,
            int skipped,
            @Nullable String after) {}
}
