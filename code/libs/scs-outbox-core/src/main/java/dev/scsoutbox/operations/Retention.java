package dev.scsoutbox.operations;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.config.OutboxLock;
import dev.scsoutbox.config.OutboxThreads;
import dev.scsoutbox.store.OperationsStore;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import net.javacrumbs.shedlock.core.DefaultLockingTaskExecutor;
import net.javacrumbs.shedlock.core.LockConfiguration;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.util.function.ThrowingSupplier;

/** Deletes expired rows, on one instance at a time and on a thread of its own, so the relay never waits for it. */
final class Retention implements SmartLifecycle {

    private static final Log logger = LogFactory.getLog(Retention.class);
    private static final Duration LOCKED_FOR = Duration.ofMinutes(1);

    private final List<Expiry> expiries;
    private final Supplier<OutboxLock> lock;
    private final OperationsStore store;
    private volatile @Nullable ScheduledExecutorService executor;

    Retention(List<Expiry> expiries, Supplier<OutboxLock> lock, OperationsStore store) {
        this.expiries =
                expiries.stream().filter(expiry -> expiry.retention() != null).toList();
        this.lock = lock;
        this.store = store;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // A run handles its own failures.
    public void start() {
        ScheduledExecutorService started = Executors.newSingleThreadScheduledExecutor(OutboxThreads.named("retention"));
        executor = started;
        expiries.stream()
                .mapToLong(expiry -> requireNonNull(expiry.retention()).toMillis())
                .min()
                .ifPresent(shortest -> started.scheduleWithFixedDelay(
                        this::run, 0, Math.min(shortest, LOCKED_FOR.toMillis() / 6), TimeUnit.MILLISECONDS));
    }

    @Override
    public void stop() {
        ScheduledExecutorService stopping = executor;
        executor = null;
        if (stopping != null) {
            stopping.shutdown();
            boolean unused = ThrowingSupplier.of(() -> stopping.awaitTermination(5, TimeUnit.SECONDS))
                    .get();
        }
    }

    @Override
    public boolean isRunning() {
        return executor != null;
    }

    private void run() {
        String task = lock.get().taskName();
        LockConfiguration request = new LockConfiguration(
                Instant.now(),
                task.substring(0, Math.min(task.length(), 54)) + "-retention",
                LOCKED_FOR,
                Duration.ZERO);
        try {
            new DefaultLockingTaskExecutor(lock.get().provider())
                    .executeWithLock((Runnable) () -> expiries.forEach(this::expire), request);
        } catch (RuntimeException e) {
            logger.warn("Retention failed and will try again: " + NestedExceptionUtils.getMostSpecificCause(e));
        }
    }

    /** Rests for as long as each batch took, which leaves the database to the application half of the time. */
    private void expire(Expiry expiry) {
        Instant before = store.now().minus(requireNonNull(expiry.retention()));
        long start = System.nanoTime();
        long end = start + LOCKED_FOR.toNanos() * 3 / 4 / expiries.size();
        while (isRunning() && start - end < 0 && expiry.deleteSome().applyAsInt(before) > 0) {
            LockSupport.parkNanos(System.nanoTime() - start);
            start = System.nanoTime();
        }
    }
}
