package dev.scsoutbox.internal.relay;

import dev.scsoutbox.internal.capture.CaptureListener;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Wakes the relay when a transaction that stored messages commits. */
final class AfterCommitTrigger implements CaptureListener, TransactionSynchronization {

    private final RelaySignal signal;
    private final Executor executor;

    AfterCommitTrigger(RelaySignal signal, Executor executor) {
        this.signal = signal;
        this.executor = executor;
    }

    @Override
    public void captured(long nanos, boolean committed) {
        if (committed) {
            afterCompletion(STATUS_COMMITTED);
        } else if (TransactionSynchronizationManager.isSynchronizationActive()) {
            // A transaction keeps its synchronizations in a set, so this counts once.
            TransactionSynchronizationManager.registerSynchronization(this);
        }
    }

    @Override
    public void afterCompletion(int status) {
        if (status == STATUS_ROLLED_BACK) {
            return;
        }
        try {
            executor.execute(signal::requestRun);
        } catch (RejectedExecutionException e) {
            signal.requestRun();
        }
    }
}
