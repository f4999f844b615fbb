package dev.scsoutbox.store;

/**
 * Some messages of one destination.
 *
 * @param destination their destination
 * @param mark the mark that they have now
 * @param positions at least one, in ascending order
 */
public record Selection(String destination, long mark, long[] positions) {

    public long first() {
        return positions[0];
    }

    public long last() {
        return positions[positions.length - 1];
    }

    /** Whether the range from first to last is exact: no other message can ever appear in it. */
    public boolean isContiguous() {
        return last() - first() == positions.length - 1;
    }
}
