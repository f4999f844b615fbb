package dev.scsoutbox.schedule;

import dev.scsoutbox.internal.capture.CaptureListener;
import dev.scsoutbox.internal.config.Background;
import dev.scsoutbox.internal.config.ErrorText;
import dev.scsoutbox.internal.outbox.Outbox;
import dev.scsoutbox.internal.outbox.OutboxTask;
import dev.scsoutbox.internal.store.Timetable;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Moves an outbox's scheduled messages to its back when they are due. Every publishing instance looks, so none waits for a dead one's lease. */
final class Mover implements OutboxTask {

    private final Outbox outbox;
    private final Duration period;
    private final List<CaptureListener> listeners;
    private final Background background;
    private volatile @Nullable Future<?> schedule;
    private volatile boolean running;
    private boolean failing;

    Mover(Outbox outbox, Duration period, List<CaptureListener> listeners, Background background) {
        this.outbox = outbox;
        this.period = period;
        this.listeners = listeners;
        this.background = background;
    }

    @Override
    public void start() {
        running = true;
        schedule = outbox.timetable()
                .map(timetable -> background.every(period, background.chores(), () -> poll(timetable)))
                .orElse(null);
    }

    /** A move is atomic, so one that is under way needn't be waited for. */
    @Override
    public CompletableFuture<?> stop() {
        running = false;
        Optional.ofNullable(schedule).ifPresent(task -> task.cancel(false));
        return CompletableFuture.completedFuture(null);
    }

    private void poll(Timetable timetable) {
        try {
            timetable
                    .next()
                    .filter(next -> !next.dueAt().isAfter(next.now())
                            && outbox.ownership().otherOwner().isEmpty())
                    .ifPresent(next -> moveAll(timetable, next.now()));
            failing = false;
        } catch (RuntimeException e) {
            if (running && !failing) {
                LogFactory.getLog(Mover.class)
                        .warn("Scheduled messages%s can't be moved, and wait until they can: %s"
                                .formatted(outbox.suffix(), ErrorText.of(e)));
            }
            failing = true;
        }
    }

    private void moveAll(Timetable timetable, Instant now) {
        while (running) {
            Set<String> destinations = timetable.moveDue(now);
            if (destinations.isEmpty()) {
                return;
            }
            listeners.forEach(listener -> listener.committed(outbox, destinations));
        }
    }
}
