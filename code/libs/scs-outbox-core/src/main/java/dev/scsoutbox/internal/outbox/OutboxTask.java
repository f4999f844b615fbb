package dev.scsoutbox.internal.outbox;

import java.util.concurrent.CompletableFuture;

/** Work that goes on in the background for one outbox. It may be started again after a stop. */
public interface OutboxTask {

    void start();

    /** Returns at once. The future is done within a bounded time, when the work has ended or been given up. */
    CompletableFuture<?> stop();
}
