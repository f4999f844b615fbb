package dev.scsoutbox.internal.outbox;

import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.springframework.context.SmartLifecycle;

/** Runs one kind of task for each outbox, while the outbox is open and the application is running. */
public class OutboxTasks<T extends OutboxTask> implements SmartLifecycle {

    private final Map<Outbox, T> tasks = new ConcurrentHashMap<>();
    private volatile boolean running;

    public OutboxTasks(Outboxes outboxes, Function<Outbox, T> factory) {
        outboxes.each(outbox -> {
            if (outbox.isMain()) {
                T task = factory.apply(outbox);
                outbox.whenOpen(() -> add(outbox, task));
                outbox.whenClosed(() -> remove(outbox));
            }
            return outbox;
        });
    }

    public final Optional<T> of(Outbox outbox) {
        return Optional.ofNullable(tasks.get(outbox.main()));
    }

    public final Collection<T> all() {
        return tasks.values();
    }

    @Override
    public synchronized void start() {
        if (!running) {
            running = true;
            tasks.values().forEach(OutboxTask::start);
        }
    }

    /** Stops all tasks in parallel, and waits for them. */
    @Override
    public synchronized void stop() {
        if (running) {
            running = false;
            tasks.values().stream().map(OutboxTask::stop).toList().forEach(CompletableFuture::join);
        }
    }

    @Override
    public final boolean isRunning() {
        return running;
    }

    private synchronized void add(Outbox outbox, T task) {
        tasks.put(outbox, task);
        if (running) {
            task.start();
        }
    }

    private synchronized void remove(Outbox outbox) {
        T task = tasks.remove(outbox);
        if (running && task != null) {
            CompletableFuture<?> unused = task.stop();
        }
    }
}
