package dev.scsoutbox.internal.operations;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads from the store on another thread, so that a slow or absent database can't stall a scrape or a health check.
 */
final class BackgroundReading<T> {

    private static final Duration MAX_WAIT = Duration.ofSeconds(1);
    private static final Duration MAX_AGE = Duration.ofSeconds(10);

    private static final Duration INTEREST = Duration.ofMinutes(5);

    private record Sample<T>(Optional<T> value, long startedAt) {}

    private final Executor executor;
    private final Supplier<T> source;
    private final Duration reuse;
    private CompletableFuture<?> reading = CompletableFuture.completedFuture(null);
    private long waitUntil;
    private volatile long lastAsked;
    private volatile @Nullable Sample<T> latest;

    /** A value is used for as long as {@code reuse} before it is read again. */
    BackgroundReading(Supplier<T> source, Duration reuse, Executor executor) {
        this.executor = executor;
        this.source = source;
        this.reuse = reuse;
    }

    /** Empty if the last reading failed, or if none has come for 10 seconds. */
    Optional<T> get() {
        lastAsked = System.nanoTime();
        refresh().join();
        Sample<T> sample = latest;
        return sample != null && System.nanoTime() - sample.startedAt() < MAX_AGE.toNanos()
                ? sample.value()
                : Optional.empty();
    }

    /**
     * Starts a reading if one is due. The future completes when the reading does, or one second after the reading
     * began. All callers share a reading that is under way, and that deadline.
     */
    synchronized CompletableFuture<?> refresh() {
        long now = System.nanoTime();
        Sample<T> sample = latest;
        if (reading.isDone() && (sample == null || now - sample.startedAt() >= reuse.toNanos())) {
            waitUntil = now + MAX_WAIT.toNanos();
            reading = CompletableFuture.supplyAsync(source, executor)
                    .handle((value, failure) -> finish(Optional.ofNullable(value), now));
        }
        return reading.copy().completeOnTimeout(null, Math.max(0, waitUntil - now), TimeUnit.NANOSECONDS);
    }

    /**
     * Stores a reading's result. If the reading was too slow for a caller to wait for, the next is started in the
     * background, as long as someone has asked recently. Otherwise each scrape would find only an expired value.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // A reading handles its own failures.
    private synchronized Sample<T> finish(Optional<T> value, long startedAt) {
        Sample<T> sample = new Sample<>(value, startedAt);
        latest = sample;
        long now = System.nanoTime();
        if (now - startedAt > MAX_WAIT.toNanos() && now - lastAsked < INTEREST.toNanos()) {
            CompletableFuture.delayedExecutor(MAX_AGE.toMillis() / 4, TimeUnit.MILLISECONDS, executor)
                    .execute(this::refresh);
        }
        return sample;
    }
}
