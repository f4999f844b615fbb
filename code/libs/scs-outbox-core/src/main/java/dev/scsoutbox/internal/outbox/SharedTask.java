package dev.scsoutbox.internal.outbox;

import dev.scsoutbox.internal.threads.Background;
import java.time.Duration;
import java.time.Instant;
import net.javacrumbs.shedlock.core.DefaultLockingTaskExecutor;
import net.javacrumbs.shedlock.core.LockConfiguration;
import org.jspecify.annotations.Nullable;

/** Periodic work on an outbox that one instance at a time does on behalf of all, under a lock. */
public abstract class SharedTask extends PeriodicTask {

    private static final int MAX_LOCK_NAME = 64;
    private static final int MISSES_BEFORE_DOUBT = 30;

    private final String name;
    private final PerOutbox<OutboxLock> locks;
    private final Duration restsFor;
    private final Duration lockedFor;
    private int misses;

    /**
     * If {@code period} is null, the task never runs. If the work takes longer than {@code lockedFor}, another instance
     * may start the same task meanwhile.
     */
    protected SharedTask(
            String name,
            Outbox outbox,
            PerOutbox<OutboxLock> locks,
            Background background,
            @Nullable Duration period,
            Duration lockedFor) {
        super(name, outbox, background, period);
        this.name = name;
        this.locks = locks;
        this.restsFor = period != null ? period.multipliedBy(9).dividedBy(10) : Duration.ZERO;
        this.lockedFor = lockedFor;
    }

    /** Runs while this instance has the task's lock. */
    protected abstract void runAlone();

    @Override
    protected final void run() {
        OutboxLock shared = locks.of(outbox());
        String task = shared.taskName();
        LockConfiguration request = new LockConfiguration(
                Instant.now(),
                task.substring(0, Math.min(task.length(), MAX_LOCK_NAME - 1 - name.length())) + "-" + name,
                lockedFor,
                restsFor);
        misses++;
        new DefaultLockingTaskExecutor(shared.provider())
                .executeWithLock(
                        (Runnable) () -> {
                            misses = 0;
                            runAlone();
                        },
                        request);
        if (misses % MISSES_BEFORE_DOUBT == MISSES_BEFORE_DOUBT - 1) {
            OutboxLock.forgetRows(shared.provider());
        }
    }
}
