package dev.scsoutbox.internal.relay;

import dev.scsoutbox.internal.capture.CaptureListener;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;

/** Wakes the relay when a transaction that stored messages commits. */
record AfterCommitTrigger(RelaySignal signal, Executor executor) implements CaptureListener {
    @Override
    public void committed(Set<String> destinations) {
        try {
            executor.execute(() -> signal.committed(destinations));
        } catch (RejectedExecutionException e) {
            signal.committed(destinations);
        }
    }
}
