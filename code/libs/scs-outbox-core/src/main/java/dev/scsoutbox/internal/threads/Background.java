package dev.scsoutbox.internal.threads;

import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/**
 * The threads that all outboxes share. They are made when there is work, so their number follows the work and not the
 * outboxes. A call that is stuck on one database keeps its thread, but after a moment no longer takes another's turn.
 */
public final class Background implements AutoCloseable {

    private static final Duration PATIENCE = Duration.ofMillis(250);
    private static final int CHORES = 8;
    private static final int IDLE_SECONDS = 15;

    private final ThreadPoolTaskScheduler timer = new ThreadPoolTaskScheduler();
    private final Queue<ExecutorService> pools = new ConcurrentLinkedQueue<>();
    private final Executor chores = pool("chore", CHORES);

    public Background() {
        timer.setThreadFactory(OutboxThreads.named("timer"));
        timer.setRemoveOnCancelPolicy(true);
        timer.initialize();
    }

    /** For tasks that never wait. */
    public ThreadPoolTaskScheduler timer() {
        return timer;
    }

    /** For all that isn't the relay's: opening outboxes, retention and reading the status. */
    public Executor chores() {
        return chores;
    }

    /** Returns an executor with threads of its own, which runs about so many tasks at a time. */
    public Executor pool(String role, int limit) {
        return Turns.elastic(threads(role), limit, PATIENCE);
    }

    /** Returns an executor that gives each task a thread at once. After the close it drops them. */
    public Executor threads(String role) {
        ExecutorService threads = new ThreadPoolExecutor(
                0,
                Integer.MAX_VALUE,
                IDLE_SECONDS,
                TimeUnit.SECONDS,
                new SynchronousQueue<>(),
                OutboxThreads.named(role),
                new ThreadPoolExecutor.DiscardPolicy());
        pools.add(threads);
        return threads;
    }

    /** Runs a task now and then once in each period, leaving out a turn while the last is unfinished. */
    public Future<?> every(Duration period, Executor executor, Runnable task) {
        AtomicBoolean busy = new AtomicBoolean();
        return timer.scheduleWithFixedDelay(
                () -> {
                    if (!busy.getAndSet(true)) {
                        executor.execute(() -> {
                            try {
                                task.run();
                            } finally {
                                busy.set(false);
                            }
                        });
                    }
                },
                period);
    }

    @Override
    public void close() {
        timer.shutdown();
        pools.forEach(ExecutorService::shutdownNow);
    }
}
