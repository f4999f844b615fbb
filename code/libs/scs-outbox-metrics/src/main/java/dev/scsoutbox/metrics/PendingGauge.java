package dev.scsoutbox.metrics;

import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.config.OutboxThreads;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** Counts the pending messages on a thread of its own, so that a slow or absent database can't stall a scrape. */
final class PendingGauge implements AutoCloseable {

    private static final int EXACT_UP_TO = 10_000;
    private static final Duration MAX_WAIT = Duration.ofSeconds(1);

    private final ExecutorService executor = Executors.newSingleThreadExecutor(OutboxThreads.named("gauge"));
    private final OutboxMessageRepository store;
    private CompletableFuture<Double> count = CompletableFuture.completedFuture(Double.NaN);

    PendingGauge(MeterRegistry registry, OutboxMessageRepository store) {
        this.store = store;
        Gauge.builder("outbox.messages.pending", this, PendingGauge::read)
                .description("Messages in the outbox: exact up to 10,000, estimated above")
                .register(registry);
    }

    private double read() {
        return running()
                .copy()
                .completeOnTimeout(Double.NaN, MAX_WAIT.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    /** Scrapes share a count that is under way. */
    private synchronized CompletableFuture<Double> running() {
        if (count.isDone() && !executor.isShutdown()) {
            count = CompletableFuture.supplyAsync(() -> (double) store.count(EXACT_UP_TO), executor)
                    .exceptionally(failure -> Double.NaN);
        }
        return count;
    }

    @Override
    public synchronized void close() {
        executor.shutdownNow();
    }
}
