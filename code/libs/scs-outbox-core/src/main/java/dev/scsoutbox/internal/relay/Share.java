package dev.scsoutbox.internal.relay;

import org.springframework.util.unit.DataSize;

/**
 * One destination's part of the relay's memory.
 *
 * @param positions how many to list at a time, before {@link ListLength} has its say
 * @param pageBytes where a page ends, if its rows don't end it first
 */
record Share(int positions, long pageBytes) {

    private static final int POSITIONS = 50_000;
    private static final long MAX_PAGE = DataSize.ofMegabytes(8).toBytes();
    private static final long MIN_PAGE = DataSize.ofMegabytes(2).toBytes();

    static Share among(int destinations) {
        int parts = Math.max(1, destinations);
        return new Share(POSITIONS / parts, Math.max(MIN_PAGE, MAX_PAGE / parts));
    }
}
