package dev.scsoutbox.internal.relay;

import dev.scsoutbox.internal.capture.CaptureListener;
import dev.scsoutbox.internal.outbox.Outbox;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;

/** Wakes the relay when a transaction that stored messages commits. */
record AfterCommitTrigger(Relays relays, Executor executor) implements CaptureListener {
    @Override
    public void committed(Outbox outbox, Set<String> destinations) {
        Runnable signal =
                () -> relays.of(outbox).ifPresent(relay -> relay.signal().committed(destinations));
        try {
            executor.execute(signal);
        } catch (RejectedExecutionException e) {
            signal.run();
        }
    }
}
