package dev.scsoutbox.internal.config;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import net.javacrumbs.shedlock.core.DefaultLockingTaskExecutor;
import net.javacrumbs.shedlock.core.LockConfiguration;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;
import org.springframework.util.function.ThrowingSupplier;

/** Work that one instance does now and then for all, on a thread of its own. */
public abstract class SharedTask implements SmartLifecycle {

    private static final int MAX_LOCK_NAME = 64;
    private static final int MISSES_BEFORE_DOUBT = 30;

    private final String name;
    private final Supplier<OutboxLock> lock;
    private final @Nullable Duration period;
    private final Duration lockedFor;
    private volatile @Nullable ScheduledExecutorService executor;
    private boolean failing;
    private int misses;

    /** Without a period it never runs. A run that outlasts {@code lockedFor} may meet another instance's. */
    protected SharedTask(String name, Supplier<OutboxLock> lock, @Nullable Duration period, Duration lockedFor) {
        this.name = name;
        this.lock = lock;
        this.period = period;
        this.lockedFor = lockedFor;
    }

    /** A long run should end once {@link #isRunning} is false. */
    protected abstract void run();

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // A run handles its own failures.
    public final void start() {
        ScheduledExecutorService started = Executors.newSingleThreadScheduledExecutor(OutboxThreads.named(name));
        executor = started;
        if (period != null) {
            started.scheduleWithFixedDelay(this::runLocked, 0, period.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    @Override
    public final void stop() {
        ScheduledExecutorService stopping = executor;
        executor = null;
        if (stopping != null) {
            stopping.shutdown();
            boolean unused = ThrowingSupplier.of(() -> stopping.awaitTermination(5, TimeUnit.SECONDS))
                    .get();
        }
    }

    @Override
    public final boolean isRunning() {
        return executor != null;
    }

    private void runLocked() {
        try {
            OutboxLock shared = lock.get();
            String task = shared.taskName();
            LockConfiguration request = new LockConfiguration(
                    Instant.now(),
                    task.substring(0, Math.min(task.length(), MAX_LOCK_NAME - 1 - name.length())) + "-" + name,
                    lockedFor,
                    requireNonNull(period).multipliedBy(9).dividedBy(10));
            misses++;
            new DefaultLockingTaskExecutor(shared.provider())
                    .executeWithLock(
                            (Runnable) () -> {
                                misses = 0;
                                run();
                            },
                            request);
            if (misses % MISSES_BEFORE_DOUBT == MISSES_BEFORE_DOUBT - 1) {
                OutboxLock.forgetRows(shared.provider());
            }
            failing = false;
        } catch (RuntimeException e) {
            if (!failing) {
                LogFactory.getLog(getClass())
                        .warn("The outbox's %s task failed, and will keep trying: %s".formatted(name, ErrorText.of(e)));
            }
            failing = true;
        }
    }
}
