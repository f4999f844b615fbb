package dev.scsoutbox.schedule;

import dev.scsoutbox.internal.capture.CaptureListener;
import dev.scsoutbox.internal.outbox.Outbox;
import dev.scsoutbox.internal.outbox.PeriodicTask;
import dev.scsoutbox.internal.store.Timetable;
import dev.scsoutbox.internal.threads.Background;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/**
 * Moves scheduled messages from the timetable to the back of the outbox when they are due. Every publishing instance
 * does this without a lease, so messages never wait for a dead instance's lease to expire.
 */
final class Mover extends PeriodicTask {

    private final List<CaptureListener> listeners;

    Mover(Outbox outbox, Duration period, List<CaptureListener> listeners, Background background) {
        super("schedule", outbox, background, outbox.timetable().isPresent() ? period : null);
        this.listeners = listeners;
    }

    @Override
    protected void run() {
        Timetable timetable = outbox().timetable().orElseThrow();
        Timetable.Next next = timetable.next().orElse(null);
        if (next == null
                || next.dueAt().isAfter(next.now())
                || outbox().ownership().otherOwner().isPresent()) {
            return;
        }
        while (isRunning()) {
            Set<String> destinations = timetable.moveDue(next.now());
            if (destinations.isEmpty()) {
                return;
            }
            listeners.forEach(listener -> listener.committed(outbox(), destinations));
        }
    }
}
