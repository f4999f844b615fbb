package dev.scsoutbox.internal.kafka;

import dev.scsoutbox.internal.threads.OutboxThreads;
import java.util.concurrent.ScheduledThreadPoolExecutor;

/** The relay's producers for all clusters, and the thread that watches their sends. */
record Producers(ProducerPool plain, ProducerPool transactional, ScheduledThreadPoolExecutor watchdog)
        implements AutoCloseable {

    private static final int MAX_IDLE = 24;

    /**
     * Higher than for plain producers, because each transactional producer serves only one topic of one outbox, and
     * replacing it costs a takeover.
     */
    private static final int MAX_IDLE_TRANSACTIONAL = 64;

    Producers() {
        this(
                new ProducerPool(MAX_IDLE),
                new ProducerPool(MAX_IDLE_TRANSACTIONAL),
                new ScheduledThreadPoolExecutor(1, OutboxThreads.named("kafka")));
        watchdog.setRemoveOnCancelPolicy(true);
    }

    /** Closes every producer, those in use too. */
    void disconnect() {
        plain.disconnect();
        transactional.disconnect();
    }

    @Override
    public void close() {
        disconnect();
        watchdog.shutdownNow();
    }
}
