package dev.scsoutbox.operations;

import dev.scsoutbox.internal.outbox.Outbox;
import dev.scsoutbox.internal.store.Pauses;
import dev.scsoutbox.internal.store.PlainOperationsStore;
import dev.scsoutbox.store.Backlog;
import java.util.List;

/** Stores and lifts pauses, and refuses those that wouldn't do what was meant. */
record Pausing(Outbox outbox, StatusReader status) {

    /** A destination that is not yet known can be paused ahead of its first message, unless its name looks like a slip. */
    boolean pause(String name) {
        if (!name.equals(Backlog.ALL)) {
            List<String> known = status.read().destinations().stream()
                    .map(OutboxStatus.Destination::name)
                    .toList();
            if (!known.contains(name)) {
                known.stream().filter(name::equalsIgnoreCase).findFirst().ifPresent(meant -> {
                    throw OperationException.unknown(
                            "destination",
                            "No destination has this name, so nothing is paused. There is one called " + meant + ".");
                });
                if (name.contains(",")) {
                    throw OperationException.unknown(
                            "destination",
                            "No destination has this name, so nothing is paused. Pause one at a time, or all with *.");
                }
            }
        }
        return pauses().pause(name);
    }

    boolean resume(String name) {
        if (pauses().resume(name)) {
            return true;
        }
        OutboxStatus.PausedBy other = status.pausedBy(name, outbox.store().backlog());
        if (other != null) {
            throw OperationException.wrongState(
                    other == OutboxStatus.PausedBy.PROPERTY
                            ? "A property pauses it: scs-outbox.publishing.paused or paused-destinations. Change that."
                            : "All destinations are paused. Resume * instead.");
        }
        return false;
    }

    private Pauses pauses() {
        return new Pauses(outbox.state()
                .orElseThrow(() ->
                        PlainOperationsStore.lacks("stored pauses. Set scs-outbox.publishing.paused-destinations")));
    }
}
