package dev.scsoutbox.internal.relay;

import dev.scsoutbox.store.Selection;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Deletes what all destinations have published, with one call to the store at a time, while the next pages are read and sent. */
final class Deleter {
    private final RelayParts parts;
    private final Pause pause;
    private @Nullable Deleting deleting;

    /** A delete that is under way. {@code counts} says how many of its selections came from each outflow. */
    private record Deleting(Map<Outflow, Integer> counts, CompletableFuture<?> done) {}

    Deleter(RelayParts parts) {
        this.parts = parts;
        this.pause = new Pause(parts);
    }

    void advance(Collection<Destination> destinations) {
        if (deleting != null && deleting.done().isDone()) {
            if (pause.after(deleting.done()).isPresent()) {
                deleting.counts().forEach(Outflow::deleted);
            }
            deleting = null;
        }
        if (deleting != null || !pause.isOver()) {
            return;
        }
        Map<Outflow, Integer> counts = new HashMap<>();
        List<Selection> all = new ArrayList<>();
        for (Destination destination : destinations) {
            List<Selection> some = destination.outflow().deletable();
            if (!some.isEmpty()) {
                counts.put(destination.outflow(), some.size());
                all.addAll(some);
            }
        }
        if (!all.isEmpty()) {
            deleting = new Deleting(counts, parts.start(parts.workers().store(), claim -> {
                parts.fences().delete(all);
                parts.listeners().tally().add(all);
                return all;
            }));
        }
    }

    long dueAt() {
        return pause.isOver() ? RelayClock.NEVER : pause.until();
    }
}
