package dev.scsoutbox.internal.test;

import java.util.concurrent.CompletableFuture;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** A business transaction that has done its work on another thread, and stays open until it is told to end. */
public final class OpenTransaction implements AutoCloseable {

    private final CompletableFuture<Boolean> outcome = new CompletableFuture<>();
    private final CompletableFuture<Void> ended;

    public OpenTransaction(PlatformTransactionManager manager, Runnable work) {
        CompletableFuture<Void> worked = new CompletableFuture<>();
        ended = CompletableFuture.runAsync(
                () -> new TransactionTemplate(manager).executeWithoutResult(status -> {
                    work.run();
                    worked.complete(null);
                    if (!outcome.join()) {
                        status.setRollbackOnly();
                    }
                }),
                task -> new Thread(task).start());
        CompletableFuture.anyOf(worked, ended).join();
    }

    public void commit() {
        outcome.complete(true);
        ended.join();
    }

    /** Rolls back, unless it has committed. */
    @Override
    public void close() {
        outcome.complete(false);
        ended.join();
    }
}
