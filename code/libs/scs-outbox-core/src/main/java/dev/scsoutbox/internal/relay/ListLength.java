package dev.scsoutbox.internal.relay;

/**
 * How many positions to list next. Each list first walks over the deleted rows that the store hasn't tidied, so in a
 * long drain the walks would outgrow the work. A list therefore grows until its rows cost as much as its walk.
 */
final class ListLength {

    /** Bounds the memory, and how long other destinations wait. */
    private static final double MAX_GROWTH = 6;

    private double leastNanosPerRow = Double.MAX_VALUE;
    private double growth = 1;

    int of(int usual) {
        return (int) (usual * growth);
    }

    void listed(int rows, int limit, long nanos) {
        if (rows < limit) {
            growth = 1;
            return;
        }
        double nanosPerRow = Math.max(1, nanos) / (double) rows;
        leastNanosPerRow = Math.min(leastNanosPerRow, nanosPerRow);
        double walkToRows = nanosPerRow / leastNanosPerRow - 1;
        growth = Math.max(1, Math.min(MAX_GROWTH, growth * walkToRows));
    }
}
