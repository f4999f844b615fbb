package dev.scsoutbox.internal.actuator;

import dev.scsoutbox.internal.operations.Readings;
import dev.scsoutbox.internal.outbox.Outboxes;
import dev.scsoutbox.operations.OutboxStatus;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Gives each outbox its verdict. */
record Overview(Outboxes outboxes, Readings<OutboxStatus> readings, Duration maxAge) {

    /**
     * Returns every outbox's verdict, sorted by name, from readings that are at most 10 seconds old. It waits at most a
     * second for each store.
     */
    List<Verdict> all() {
        return Stream.concat(
                        outboxes.all().stream()
                                .map(outbox -> readings.of(outbox)
                                        .map(status -> of(outbox.name(), status))
                                        .orElseGet(
                                                () -> Verdict.unreadable(outbox.name(), "The store can't be read."))),
                        outboxes.problems().entrySet().stream()
                                .map(closed -> Verdict.unreadable(closed.getKey(), closed.getValue())))
                .sorted(Comparator.comparing(Verdict::name))
                .toList();
    }

    Verdict of(String name, OutboxStatus status) {
        return Verdict.of(
                name,
                status,
                maxAge,
                outboxes.all().stream().allMatch(outbox -> outbox.state().isPresent()));
    }
}
