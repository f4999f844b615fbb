package dev.scsoutbox.operations;

import dev.scsoutbox.config.OutboxThreads;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads from the store on a thread of its own, so that a slow or absent database can't stall a scrape or a health check.
 * For the library's own modules.
 */
public final class BackgroundReading<T> implements AutoCloseable {

    private static final Duration MAX_WAIT = Duration.ofSeconds(1);
    private static final Duration MAX_AGE = Duration.ofSeconds(10);

    private record Sample<T>(Optional<T> value, long startedAt) {}

    private final ExecutorService executor = Executors.newSingleThreadExecutor(OutboxThreads.named("status"));
    private final Supplier<T> source;
    private final Duration reuse;
    private CompletableFuture<?> reading = CompletableFuture.completedFuture(null);
    private long waitUntil;
    private volatile @Nullable Sample<T> latest;

    /** A value is used for as long as {@code reuse} before it is read again. */
    public BackgroundReading(Supplier<T> source, Duration reuse) {
        this.source = source;
        this.reuse = reuse;
    }

    /** Empty if the last reading failed, or if none has come for 10 seconds. */
    public Optional<T> get() {
        refresh().join();
        Sample<T> sample = latest;
        return sample != null && System.nanoTime() - sample.startedAt() < MAX_AGE.toNanos()
                ? sample.value()
                : Optional.empty();
    }

    /** Callers share a reading that is under way, and its one second of patience. */
    private synchronized CompletableFuture<?> refresh() {
        long now = System.nanoTime();
        Sample<T> sample = latest;
        if (reading.isDone()
                && !executor.isShutdown()
                && (sample == null || now - sample.startedAt() >= reuse.toNanos())) {
            waitUntil = now + MAX_WAIT.toNanos();
            reading = CompletableFuture.supplyAsync(source, executor)
                    .handle((value, failure) -> latest = new Sample<>(Optional.ofNullable(value), now));
        }
        return reading.copy().completeOnTimeout(null, Math.max(0, waitUntil - now), TimeUnit.NANOSECONDS);
    }

    @Override
    public synchronized void close() {
        executor.shutdownNow();
    }
}
