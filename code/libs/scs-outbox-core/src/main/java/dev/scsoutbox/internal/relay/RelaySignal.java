package dev.scsoutbox.internal.relay;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/** Wakes a relay. Signals never block, are coalesced, and are remembered while the relay is busy. */
final class RelaySignal {

    private final AtomicBoolean runRequested = new AtomicBoolean();
    private final Set<String> written = ConcurrentHashMap.newKeySet();
    private volatile Runnable listener = () -> {};

    /** Asks the relay for a survey, because there may be new messages. */
    void requestSurvey() {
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
        listener.run();
    }

    boolean takeRequest() {
        return runRequested.getAndSet(false);
    }

    /** Sets the action that every later signal runs, on the thread that gives the signal. */
    void onWake(Runnable action) {
        listener = action;
    }
}
