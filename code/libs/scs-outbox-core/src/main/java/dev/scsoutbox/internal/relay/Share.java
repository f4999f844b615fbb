package dev.scsoutbox.internal.relay;

import org.springframework.util.unit.DataSize;

/**
 * One destination's part of the relay's memory.
 *
 * @param minPositions how many to list at a time
 * @param maxPositions how far {@link ListLength} may raise that
 * @param pageBytes where a page ends, if its rows don't end it first
 */
record Share(int minPositions, int maxPositions, long pageBytes) {

    private static final int POSITIONS = 50_000;

    /** Bounds the memory, and how long other destinations wait. */
    private static final int MAX_GROWTH = 6;

    private static final long MAX_PAGE = DataSize.ofMegabytes(8).toBytes();
    private static final long MIN_PAGE = DataSize.ofMegabytes(2).toBytes();

    static Share among(int destinations) {
        int parts = Math.max(1, destinations);
        int positions = POSITIONS / parts;
        // Interleaved destinations each read the same stretch of the table, which has to stay in the store's cache.
        int growth = Math.max(1, MAX_GROWTH / parts);
        return new Share(positions, positions * growth, Math.max(MIN_PAGE, MAX_PAGE / parts));
    }
}
