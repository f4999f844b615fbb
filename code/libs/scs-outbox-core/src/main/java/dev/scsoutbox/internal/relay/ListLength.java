package dev.scsoutbox.internal.relay;

/**
 * How many positions to list next. Each list first walks over the deleted rows that the store hasn't tidied, so in a
 * long drain the walks would outgrow the work. A list therefore grows until its rows cost as much as its walk.
 */
final class ListLength {

    private double leastNanosPerRow = Double.MAX_VALUE;
    private int wanted;

    int within(Share share) {
        return Math.max(share.minPositions(), Math.min(share.maxPositions(), wanted));
    }

    void listed(int rows, int limit, long nanos) {
        if (rows < limit) {
            wanted = 0;
            return;
        }
        double nanosPerRow = Math.max(1, nanos) / (double) rows;
        leastNanosPerRow = Math.min(leastNanosPerRow, nanosPerRow);
        double walkToRows = nanosPerRow / leastNanosPerRow - 1;
        wanted = (int) (rows * walkToRows);
    }
}
