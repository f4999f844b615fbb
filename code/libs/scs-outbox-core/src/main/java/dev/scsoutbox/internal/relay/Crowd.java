package dev.scsoutbox.internal.relay;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Counts the relays of one instance and the bytes of their messages in memory, so that together they can be kept to
 * little more memory than a single relay would use.
 */
final class Crowd {

    private static final long MAX_BYTES = 48 << 20;

    private final AtomicInteger all = new AtomicInteger();
    private final AtomicInteger running = new AtomicInteger();
    private final AtomicInteger loaded = new AtomicInteger();
    private final AtomicLong bytes = new AtomicLong();

    void join() {
        all.incrementAndGet();
    }

    void leave() {
        all.decrementAndGet();
    }

    void runBegan() {
        running.incrementAndGet();
    }

    void runEnded() {
        running.decrementAndGet();
    }

    /** How many relays hold a lease. */
    int running() {
        return running.get();
    }

    /** Notes that the bytes which one relay has in memory have changed from {@code before} to {@code now}. */
    void weigh(long before, long now) {
        if (before != now) {
            bytes.addAndGet(now - before);
            loaded.addAndGet(Long.signum(now) - Long.signum(before));
        }
    }

    /**
     * The number of relays among which memory is divided: those that have messages in memory, or all relays once the
     * total exceeds {@link #MAX_BYTES}.
     */
    int size() {
        return Math.max(1, bytes.get() > MAX_BYTES ? all.get() : loaded.get());
    }
}
