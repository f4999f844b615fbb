package dev.scsoutbox.tests;

import java.util.concurrent.CompletableFuture;

/** A business transaction that has done its work on another thread, and stays open until it is told to end. */
final class OpenTransaction implements AutoCloseable {

    private final CompletableFuture<Boolean> outcome = new CompletableFuture<>();
    private final CompletableFuture<Void> ended;

    OpenTransaction(App app, Runnable work) {
        CompletableFuture<Void> worked = new CompletableFuture<>();
        ended = CompletableFuture.runAsync(
                () -> app.transactions().executeWithoutResult(status -> {
                    work.run();
                    worked.complete(null);
                    if (!outcome.join()) {
                        status.setRollbackOnly();
                    }
                }),
                task -> new Thread(task).start());
        CompletableFuture.anyOf(worked, ended).join();
    }

    void commit() {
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
