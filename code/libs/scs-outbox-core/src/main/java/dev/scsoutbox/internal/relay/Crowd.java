package dev.scsoutbox.internal.relay;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Counts the relays of one instance and what they have in memory, so that together they need little more than one would. */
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

    /** How many have a lease. */
    int running() {
        return running.get();
    }

    /** Says that one relay's messages in memory have changed in size. */
    void weigh(long before, long now) {
        if (before != now) {
            bytes.addAndGet(now - before);
            loaded.addAndGet(Long.signum(now) - Long.signum(before));
        }
    }

    /** Among how many relays memory is to be divided: those that have messages, or all of them once it is short. */
    int size() {
        return Math.max(1, bytes.get() > MAX_BYTES ? all.get() : loaded.get());
    }
}
