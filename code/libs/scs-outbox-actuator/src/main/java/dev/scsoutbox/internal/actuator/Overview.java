package dev.scsoutbox.internal.actuator;

import dev.scsoutbox.internal.operations.Readings;
import dev.scsoutbox.internal.outbox.Outbox;
import dev.scsoutbox.internal.outbox.Outboxes;
import dev.scsoutbox.operations.OutboxStatus;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How each outbox is doing, from readings that are at most 10 seconds old. Health and the endpoint both go by it. */
record Overview(Outboxes outboxes, Readings<OutboxStatus> readings, Duration maxAge) {

    /**
     * One outbox.
     *
     * @param problem what is wrong with it, if anything
     * @param status null if its database can't be read
     */
    record Entry(
            String name, @Nullable String problem, @Nullable OutboxStatus status) {}

    /** By name. */
    List<Entry> all() {
        return Stream.concat(
                        outboxes.all().stream().map(this::entryOf),
                        outboxes.problems().entrySet().stream()
                                .map(closed -> new Entry(closed.getKey(), closed.getValue(), null)))
                .sorted(Comparator.comparing(Entry::name))
                .toList();
    }

    private Entry entryOf(Outbox outbox) {
        OutboxStatus status = readings.of(outbox).orElse(null);
        return new Entry(
                outbox.name(),
                status == null ? "The store can't be read." : problemOf(status).orElse(null),
                status);
    }

    private Optional<String> problemOf(OutboxStatus status) {
        return Optional.ofNullable(status.cdc())
                .map(OutboxStatus.Slot::problem)
                .or(() -> status.furthestBehind()
                        .filter(destination -> destination.oldestAgeSeconds() * 1000 > maxAge.toMillis())
                        .map(late -> "A message for %s has waited %d seconds."
                                        .formatted(late.name(), (long) late.oldestAgeSeconds())
                                + (late.missing() != null ? " It needs an instance that has " + late.missing() : "")));
    }
}
