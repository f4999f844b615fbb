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
    /** What a transaction counts as, which makes pages as large as they may be. The broker holds up the next one until it has finished the last. */
    private static final long TRANSACTION = TimeUnit.MILLISECONDS.toNanos(20);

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

    /** Hands some of a page to a sender, and returns whether that took a transaction of the broker's. */
    interface Courier {
        boolean send(Sender sender, List<PageEntry> run, BooleanSupplier permitted);
    }

    private enum Fate {
        RUNNING,
        /** Nothing more of it is sent. */
        STOPPED,
        /** It has been stopped and interrupted, because others need its lane. */
        EVICTED,
        /** It has been stopped and interrupted, and its failures are disowned: they are those of a dropped connection. */
        ABANDONED
    }

    /** Takes the entries in order. */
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

    /** Returns the acknowledged messages that no earlier call has. */
    List<PageEntry> takeAcknowledged() {
        return entries.stream().filter(PageEntry::takeAcknowledgement).toList();
    }

    void start(int lanes) {
        runningLanes.set(lanes);
    }

    /** Runs a lane, on a thread that may be interrupted for just so long. */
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

    /** Asked before each message. A no is final: a renewal can land after the deadline, and what was skipped must not be overtaken then. */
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

    void send(Sender sender, List<PageEntry> run) {
        if (courier.send(sender, run, this::maySend)) {
            roundTrip = TRANSACTION;
        } else if (sender.pipelines()) {
            roundTrip = Math.min(roundTrip, clock.nanos() - lastSend);
        }
    }

    /** The least time from a last message to its answer. */
    long roundTrip() {
        return roundTrip;
    }

    /** When a lane last sent a message, or now if more have been acknowledged since the last call. */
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
