package dev.scsoutbox.internal.outbox;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.internal.config.Background;
import dev.scsoutbox.internal.config.ErrorText;
import dev.scsoutbox.internal.config.OutboxLock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import net.javacrumbs.shedlock.core.DefaultLockingTaskExecutor;
import net.javacrumbs.shedlock.core.LockConfiguration;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Work on an outbox that one instance does now and then for all. */
public abstract class SharedTask implements OutboxTask {

    private static final int MAX_LOCK_NAME = 64;
    private static final int MISSES_BEFORE_DOUBT = 30;

    private final String name;
    private final Outbox outbox;
    private final PerOutbox<OutboxLock> locks;
    private final Background background;
    private final @Nullable Duration period;
    private final Duration lockedFor;
    private volatile @Nullable Future<?> schedule;
    private volatile CompletableFuture<?> latestRun = CompletableFuture.completedFuture(null);
    private volatile boolean running;
    private boolean failing;
    private int misses;

    /** Without a period it never runs. A run that outlasts {@code lockedFor} may meet another instance's. */
    protected SharedTask(
            String name,
            Outbox outbox,
            PerOutbox<OutboxLock> locks,
            Background background,
            @Nullable Duration period,
            Duration lockedFor) {
        this.name = name;
        this.outbox = outbox;
        this.locks = locks;
        this.background = background;
        this.period = period;
        this.lockedFor = lockedFor;
    }

    /** A long run should end once {@link #isRunning} is false. */
    protected abstract void run();

    @Override
    public final void start() {
        if (period != null) {
            running = true;
            schedule = background.every(period, background.chores(), this::runLocked);
        }
    }

    @Override
    public final CompletableFuture<?> stop() {
        running = false;
        Optional.ofNullable(schedule).ifPresent(task -> task.cancel(false));
        return latestRun.copy().completeOnTimeout(null, 5, TimeUnit.SECONDS);
    }

    protected final boolean isRunning() {
        return running;
    }

    private void runLocked() {
        CompletableFuture<?> done = new CompletableFuture<>();
        latestRun = done;
        try {
            OutboxLock shared = locks.of(outbox);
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
                        .warn("The %s task%s failed, and will keep trying: %s"
                                .formatted(name, outbox.suffix(), ErrorText.of(e)));
            }
            failing = true;
        } finally {
            done.complete(null);
        }
    }
}
