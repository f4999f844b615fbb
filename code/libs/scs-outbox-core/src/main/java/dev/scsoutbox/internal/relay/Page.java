package dev.scsoutbox.internal.relay;

import dev.scsoutbox.internal.binder.Sender;
import dev.scsoutbox.store.Selection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/** Messages of one destination that are sent and settled together. The relay and the page's lanes share it. */
final class Page {
    /**
     * The round trip that is assumed for a send in a broker's transaction. It is long enough to give pages their
     * largest size, which pays because the broker delays each transaction until it has finished the one before.
     */
    private static final long TRANSACTION = TimeUnit.MILLISECONDS.toNanos(25);

    private final List<PageEntry> entries;
    private final Courier courier;
    private final BooleanSupplier leaseIsValid;
    private final RelayClock clock;
    private final Runnable onProgress;
    private final long bytes;
    private final long startedAt;
    private final AtomicInteger runningLanes = new AtomicInteger();
    private final Set<Thread> threads = new HashSet<>();
    private volatile Fate fate = Fate.RUNNING;
    private volatile long lastSend;
    private volatile long roundTrip = Long.MAX_VALUE;
    private long lastAcknowledgement;
    private long acknowledged;

    /** Hands some of a page's entries to a sender, and returns whether they were sent in a broker's transaction. */
    interface Courier {
        boolean send(Sender sender, List<PageEntry> part, BooleanSupplier permitted);
    }

    private enum Fate {
        RUNNING,
        /** Nothing more of it is sent. */
        STOPPED,
        /** It has been stopped and interrupted, because others need its lane. */
        EVICTED,
        /**
         * The page has been stopped and interrupted. Its failures are ignored, since they come from the connection that
         * the relay itself drops.
         */
        ABANDONED
    }

    /** The entries must be in the order in which they are to be sent. */
    Page(
            List<PageEntry> entries,
            Courier courier,
            BooleanSupplier leaseIsValid,
            RelayClock clock,
            Runnable onProgress) {
        this.entries = entries;
        this.courier = courier;
        this.leaseIsValid = leaseIsValid;
        this.clock = clock;
        this.onProgress = onProgress;
        this.bytes = PageEntry.bytesOf(entries);
        this.startedAt = clock.nanos();
        this.lastSend = startedAt;
    }

    List<PageEntry> entries() {
        return entries;
    }

    /** Whether its messages had been set aside. */
    boolean isRetry() {
        return entries.get(0).heldIn() != Selection.NOT_HELD;
    }

    boolean hasFailures() {
        return entries.stream().anyMatch(entry -> entry.failure() != null);
    }

    long bytes() {
        return bytes;
    }

    long startedAt() {
        return startedAt;
    }

    /** Returns the acknowledged messages that no earlier call has returned. */
    List<PageEntry> takeAcknowledged() {
        return entries.stream().filter(PageEntry::takeAcknowledgement).toList();
    }

    void start(int lanes) {
        runningLanes.set(lanes);
    }

    /**
     * Runs a lane on the current thread. Evicting or abandoning the page interrupts the thread only during this call,
     * and that interrupt is cleared before the call returns.
     */
    void run(Runnable lane) {
        synchronized (threads) {
            threads.add(Thread.currentThread());
        }
        try {
            lane.run();
        } finally {
            synchronized (threads) {
                threads.remove(Thread.currentThread());
                if (fate == Fate.EVICTED || fate == Fate.ABANDONED) {
                    Thread.interrupted();
                }
            }
        }
    }

    /**
     * Whether the next message may be sent. Once this has returned false, it always does for this page. A late renewal
     * can make the lease valid again, and later messages must not then overtake those that were skipped.
     */
    boolean maySend() {
        if (!leaseIsValid.getAsBoolean()) {
            stop();
        }
        if (isStopped()) {
            return false;
        }
        lastSend = clock.nanos();
        return true;
    }

    void send(Sender sender, List<PageEntry> part) {
        if (courier.send(sender, part, this::maySend)) {
            roundTrip = TRANSACTION;
        } else if (sender.pipelines()) {
            roundTrip = Math.min(roundTrip, clock.nanos() - lastSend);
        }
    }

    /** The shortest time seen from sending the last message of a batch to getting the broker's answer. */
    long roundTrip() {
        return roundTrip;
    }

    /** When the page last made progress: a lane sent a message, or a call of this method found new acknowledgements. */
    long lastProgress() {
        long count = entries.stream().filter(PageEntry::isAcknowledged).count();
        if (count > acknowledged) {
            acknowledged = count;
            lastAcknowledgement = clock.nanos();
        }
        return Math.max(lastSend, lastAcknowledgement);
    }

    void laneFinished() {
        runningLanes.decrementAndGet();
        onProgress.run();
    }

    /** Once this is true the lanes' results are visible, and don't change. */
    boolean isDone() {
        return runningLanes.get() == 0;
    }

    synchronized void stop() {
        if (fate == Fate.RUNNING) {
            fate = Fate.STOPPED;
        }
    }

    void evict() {
        interrupt(Fate.EVICTED);
    }

    void abandon() {
        interrupt(Fate.ABANDONED);
    }

    private synchronized void interrupt(Fate end) {
        fate = end;
        synchronized (threads) {
            threads.forEach(Thread::interrupt);
        }
    }

    boolean isStopped() {
        return fate != Fate.RUNNING;
    }

    boolean isEvicted() {
        return fate == Fate.EVICTED;
    }

    boolean isAbandoned() {
        return fate == Fate.ABANDONED;
    }
}
