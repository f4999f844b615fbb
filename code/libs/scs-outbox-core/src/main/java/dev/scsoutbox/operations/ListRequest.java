package dev.scsoutbox.operations;

import org.jspecify.annotations.Nullable;

/**
 * A part of a list.
 *
 * @param destination only this destination's messages, or all
 * @param after the last id of the part before, if any
 * @param limit from 1 to 1,000
 */
public record ListRequest(
        @Nullable String destination, @Nullable String after, int limit) {

    /** The first hundred of all destinations. */
    public static final ListRequest FIRST = new ListRequest(null, null, 100);

    static final int MAX_LIMIT = 1000;

    /** Throws an {@link OperationException} for a bad argument. */
    public ListRequest {
        destination = destination != null ? Arguments.destination(destination) : null;
        after = after != null ? Arguments.id("after", after) : null;
        if (limit < 1 || limit > MAX_LIMIT) {
            throw OperationException.badArgument("limit", "a number from 1 to " + MAX_LIMIT);
        }
    }
}
