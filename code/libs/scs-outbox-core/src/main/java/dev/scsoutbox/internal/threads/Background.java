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
 * The threads that all outboxes share. They are made on demand, so their number depends on the work and not on the
 * number of outboxes. A call that is stuck on one database keeps its thread, but after a moment stops counting against
 * its pool's limit, so that other tasks can run.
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

    /** The executor for work other than publishing, such as opening outboxes, retention and reading the status. */
    public Executor chores() {
        return chores;
    }

    /** Returns an executor with threads of its own, which runs about {@code limit} tasks at a time. */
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

    /** Runs a task at once, and then once in each period. A turn is skipped if the previous one is still running. */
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
