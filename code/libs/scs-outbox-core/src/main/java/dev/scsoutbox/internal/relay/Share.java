package dev.scsoutbox.internal.relay;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * How much of one destination is handled at a time. When the store and the broker are near, small amounts are fastest,
 * and the fewest messages are repeated after a crash. The amounts grow with the round trip, so that waiting for an
 * answer takes no longer than handling the messages.
 *
 * @param pageRows the most to send at a time
 * @param readRows the most to read at a time
 * @param bytes a page or a read also ends when it reaches this size
 * @param maxUndeleted how many published messages may wait for their delete when the next page is sent
 */
record Share(int pageRows, int readRows, long bytes, int maxUndeleted) {
    /** The size of a page and of a read when the servers are near. Larger ones keep so much in memory that collecting garbage slows the relay. */
    static final int NEARBY_ROWS = 4000;

    /** The most rows in one fetch, for all its destinations together. */
    static final int MAX_ROWS = 16_000;

    static final long MAX_BYTES = 12 << 20;
    static final int MAX_DESTINATIONS = 64;

    private static final int UNCROWDED = 4;
    private static final int MIN_ROWS = 16;

    /** A round trip up to this long is taken to be the server's own work, and not a delay of the network. */
    private static final long NEARBY = TimeUnit.MILLISECONDS.toNanos(1);

    /**
     * A read gets one row for each this many nanoseconds of round trip. It is roughly the time that a thread
     * spends on one message, divided by the number of round trips that the work on a batch should outlast.
     */
    private static final long READ_NANOS_PER_ROW = 500;

    /**
     * The same for a page. The time until a broker answers includes its work on the page, so this must be more than a broker spends on a message.
     * Otherwise each page would ask for a larger one, also from a broker that is near.
     */
    private static final long PAGE_NANOS_PER_ROW = 1500;

    /**
     * The share of each of so many busy destinations. {@code batchSize} is null unless the user has set it, and the
     * round trips are in nanoseconds.
     */
    static Share among(int destinations, @Nullable Integer batchSize, long toTheStore, long toTheBroker) {
        int parts = Math.max(1, Math.min(MAX_DESTINATIONS, destinations));
        if (batchSize != null) {
            int rows = parts == 1 ? batchSize : Math.min(batchSize, MAX_ROWS / parts);
            return new Share(
                    batchSize, Math.max(rows, Math.min(4 * rows, MAX_ROWS / parts)), MAX_BYTES / parts, batchSize);
        }
        int page = Math.max(NEARBY_ROWS, rowsFor(toTheBroker, PAGE_NANOS_PER_ROW));
        int forTheStore = rowsFor(toTheStore, READ_NANOS_PER_ROW);
        int read = Math.max(forTheStore / parts, Math.min(page, MAX_ROWS / parts));
        return new Share(page, read, MAX_BYTES / parts, Math.max(page, 2 * forTheStore / parts));
    }

    /** This share, reduced because so many relays divide the memory. Up to {@link #UNCROWDED} each get all of it. */
    Share amongRelays(int relays) {
        if (relays <= UNCROWDED) {
            return this;
        }
        long less = bytes * UNCROWDED / relays;
        int rows = (int) Math.max(MIN_ROWS, less * MAX_ROWS / MAX_BYTES);
        return new Share(Math.min(pageRows, rows), Math.min(readRows, rows), less, Math.min(maxUndeleted, 2 * rows));
    }

    /** A share of one message, for trying a destination that has failed. */
    Share ofOne() {
        return new Share(1, 1, bytes, maxUndeleted);
    }

    private static int rowsFor(long roundTrip, long nanosPerRow) {
        return (int) Math.min(MAX_ROWS, Math.max(0, roundTrip - NEARBY) / nanosPerRow);
    }
}
