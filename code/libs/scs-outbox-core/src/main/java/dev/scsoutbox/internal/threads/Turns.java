package dev.scsoutbox.internal.threads;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs a limited number of tasks at a time on another executor's threads. The others wait their turn, in order. */
public final class Turns implements Executor {

    private static final long NEVER = Long.MAX_VALUE;

    private final Executor threads;
    private final int limit;
    private final long patience;
    private final Deque<Runnable> waiting = new ArrayDeque<>();

    /** When each task that counts against the limit began, the earliest first. */
    private final Map<Object, Long> counted = new LinkedHashMap<>();

    private boolean watching;

    private Turns(Executor threads, int limit, long patience) {
        this.threads = threads;
        this.limit = limit;
        this.patience = patience;
    }

    public static Turns strict(Executor threads, int limit) {
        return new Turns(threads, limit, NEVER);
    }

    /** A task that has run for longer than the patience no longer counts, so tasks that are stuck can't keep all others waiting. */
    public static Turns elastic(Executor threads, int limit, Duration patience) {
        return new Turns(threads, limit, patience.toNanos());
    }

    @Override
    public void execute(Runnable task) {
        synchronized (this) {
            waiting.add(task);
        }
        dispatch();
    }

    private void dispatch() {
        for (Runnable next = admit(); next != null; next = admit()) {
            threads.execute(next);
        }
    }

    private synchronized @Nullable Runnable admit() {
        if (waiting.isEmpty()) {
            return null;
        }
        long now = System.nanoTime();
        counted.values().removeIf(start -> now - start > patience);
        if (counted.size() >= limit) {
            watch();
            return null;
        }
        Runnable task = waiting.remove();
        Object turn = new Object();
        counted.put(turn, now);
        return () -> {
            try {
                task.run();
            } finally {
                end(turn);
            }
        };
    }

    private void end(Object turn) {
        synchronized (this) {
            counted.remove(turn);
        }
        dispatch();
    }

    /** Schedules another dispatch, since nothing else would notice when running tasks outlast the patience. */
    private void watch() {
        if (patience != NEVER && !watching) {
            watching = true;
            CompletableFuture.delayedExecutor(patience / 4, TimeUnit.NANOSECONDS, Runnable::run)
                    .execute(() -> {
                        synchronized (this) {
                            watching = false;
                        }
                        dispatch();
                    });
        }
    }
}
