package dev.scsoutbox.internal.relay;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * How much of one destination is handled at a time. Nearby, small amounts are the fastest and repeat the least after a crash.
 * At a distance they grow, so that a round trip takes no longer than the work that it carries.
 *
 * @param pageRows the most to send at a time
 * @param readRows the most to read at a time
 * @param bytes where either ends, if its rows don't end it first
 * @param maxUndeleted how many published messages may wait for their delete when the next page is sent
 */
record Share(int pageRows, int readRows, long bytes, int maxUndeleted) {
    static final int MIN_PAGE = 1000;
    static final int MIN_READ = 4000;

    /** For one fetch, and so for all the destinations in it. */
    static final int MAX_ROWS = 16_000;

    static final long MAX_BYTES = 12 << 20;
    static final int MAX_DESTINATIONS = 64;

    private static final int UNCROWDED = 4;
    private static final int MIN_ROWS = 16;

    /** A round trip up to this long is the server's own work, and no distance. */
    private static final long NEARBY = TimeUnit.MILLISECONDS.toNanos(1);

    /** About what a message costs the thread that reads or sends it, divided by the round trips that its work should outlast. */
    private static final long NANOS_PER_ROW = 500;

    /** Takes the batch size if the user has set one, and the round trips in nanoseconds. */
    static Share among(int destinations, @Nullable Integer batchSize, long toTheStore, long toTheBroker) {
        int parts = Math.max(1, Math.min(MAX_DESTINATIONS, destinations));
        if (batchSize != null) {
            int rows = parts == 1 ? batchSize : Math.min(batchSize, MAX_ROWS / parts);
            return new Share(
                    batchSize, Math.max(rows, Math.min(4 * rows, MAX_ROWS / parts)), MAX_BYTES / parts, batchSize);
        }
        int page = rowsFor(toTheBroker, MIN_PAGE);
        int read = Math.max(rowsFor(toTheStore, MIN_READ) / parts, Math.min(page, MAX_ROWS / parts));
        return new Share(page, read, MAX_BYTES / parts, Math.max(page, 2 * rowsFor(toTheStore, 0) / parts));
    }

    /** What is left of it when so many relays have messages. A few can each have all of it. */
    Share amongRelays(int relays) {
        if (relays <= UNCROWDED) {
            return this;
        }
        long less = bytes * UNCROWDED / relays;
        int rows = (int) Math.max(MIN_ROWS, less * MAX_ROWS / MAX_BYTES);
        return new Share(Math.min(pageRows, rows), Math.min(readRows, rows), less, Math.min(maxUndeleted, 2 * rows));
    }

    /** For the trial of a destination that has failed. */
    Share ofOne() {
        return new Share(1, 1, bytes, maxUndeleted);
    }

    private static int rowsFor(long roundTrip, int least) {
        return (int) Math.max(least, Math.min(MAX_ROWS, (roundTrip - NEARBY) / NANOS_PER_ROW));
    }
}
