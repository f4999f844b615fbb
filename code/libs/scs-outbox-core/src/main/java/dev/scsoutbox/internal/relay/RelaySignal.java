package dev.scsoutbox.internal.relay;

import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** Wakes the relay's thread. Signals never block, are coalesced, and are remembered while the relay is busy. */
final class RelaySignal {

    private final AtomicBoolean runRequested = new AtomicBoolean();
    private final Semaphore wakeUps = new Semaphore(0);

    /** There may be new messages. */
    void requestRun() {
        if (!runRequested.getAndSet(true)) {
            wake();
        }
    }

    /** Something that the relay waits for has happened. */
    void wake() {
        wakeUps.release();
    }

    boolean takeRequest() {
        return runRequested.getAndSet(false);
    }

    /** Returns whether a signal came. */
    boolean await(long nanos) throws InterruptedException {
        boolean woken = wakeUps.tryAcquire(nanos, TimeUnit.NANOSECONDS);
        wakeUps.drainPermits();
        return woken;
    }
}
