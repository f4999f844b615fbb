package dev.scsoutbox.internal.relay;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** Wakes the relay's thread. Signals never block, are coalesced, and are remembered while the relay is busy. */
final class RelaySignal {

    private final AtomicBoolean runRequested = new AtomicBoolean();
    private final Set<String> written = ConcurrentHashMap.newKeySet();
    private final Semaphore wakeUps = new Semaphore(0);

    /** There may be new messages. */
    void requestRun() {
        if (!runRequested.getAndSet(true)) {
            wake();
        }
    }

    /** This instance has committed messages for these destinations, which saves the relay from looking for them. */
    void committed(Set<String> destinations) {
        if (written.addAll(destinations)) {
            wake();
        }
    }

    List<String> takeWritten() {
        List<String> taken = List.copyOf(written);
        taken.forEach(written::remove);
        return taken;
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
