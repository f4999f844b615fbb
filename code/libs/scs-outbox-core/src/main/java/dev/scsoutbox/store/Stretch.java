package dev.scsoutbox.store;

/**
 * The part of a queue to list. A queue is a destination's messages with one {@code heldIn}.
 *
 * @param destination the queue's destination
 * @param heldIn the queue's held group, or {@link Selection#NOT_HELD}
 * @param after the position to start behind. It is {@link #HEAD} unless the store has reported {@link Listing#settled} positions
 * @param limit the most messages to list
 * @param contentAfter the relay wants content only for messages after this position
 * @param maxContentBytes the relay wants content only for messages of at most this size
 */
public record Stretch(String destination, long heldIn, long after, int limit, long contentAfter, long maxContentBytes) {
    /** Before every position. */
    public static final long HEAD = Long.MIN_VALUE;

    /** A queue's first messages, without their content. */
    public static Stretch first(String destination, long heldIn, int limit) {
        return new Stretch(destination, heldIn, HEAD, limit, Long.MAX_VALUE, 0);
    }
}
