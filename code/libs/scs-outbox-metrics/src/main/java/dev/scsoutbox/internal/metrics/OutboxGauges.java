package dev.scsoutbox.internal.metrics;

import dev.scsoutbox.internal.operations.Readings;
import dev.scsoutbox.internal.outbox.Outbox;
import dev.scsoutbox.internal.outbox.OutboxTask;
import dev.scsoutbox.internal.relay.LocalRelay;
import dev.scsoutbox.operations.OutboxStatus;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * One outbox's gauges, which exist while the outbox is open. Gauges that read the store are {@code NaN} while it
 * doesn't answer.
 */
final class OutboxGauges implements OutboxTask {

    /** What the gauges of all outboxes read from. */
    record Sources(
            MeterRegistry registry,
            OutboxMeters meters,
            Readings<Long> pending,
            Readings<OutboxStatus> status,
            @Nullable LocalRelay relay) {}

    private final Outbox outbox;
    private final Sources sources;
    private final Set<Meter> registered = Collections.newSetFromMap(new IdentityHashMap<>());

    OutboxGauges(Outbox outbox, Sources sources) {
        this.outbox = outbox;
        this.sources = sources;
    }

    @Override
    public void start() {
        sources.meters().show(outbox);
        LocalRelay relay = sources.relay();
        register(Gauge.builder("outbox.relay.active", () -> relay != null && relay.isActive(outbox) ? 1 : 0)
                .description("1 on the instance that holds the lock"));
        register(gauge("outbox.messages.pending", sources.pending(), Long::doubleValue)
                .description("Messages in the outbox: exact up to 10,000, estimated above"));
        register(gauge(
                        "outbox.messages.oldest.age",
                        sources.status(),
                        now -> Math.max(
                                now.overdueSeconds(),
                                now.furthestBehind()
                                        .map(OutboxStatus.Destination::oldestAgeSeconds)
                                        .orElse(0.0)))
                .baseUnit("seconds")
                .description("The age of the oldest message that isn't paused"));
        register(gauge(
                        "outbox.groups.held",
                        sources.status(),
                        now -> now.destinations().stream()
                                .mapToLong(OutboxStatus.Destination::heldGroups)
                                .sum())
                .description("Groups that wait for a message that failed"));
        register(gauge("outbox.messages.dead", sources.status(), OutboxStatus::deadLetters)
                .description("Parked messages"));
        register(gauge("outbox.messages.scheduled", sources.status(), OutboxStatus::scheduled)
                .description("Messages that are to be sent later"));
        register(gauge(
                        "outbox.destinations.paused",
                        sources.status(),
                        now -> Math.max(
                                now.allPaused() ? 1 : 0,
                                now.destinations().stream()
                                        .filter(OutboxStatus.Destination::paused)
                                        .count()))
                .description("Destinations that are paused, and at least 1 while all are"));
    }

    @Override
    public CompletableFuture<?> stop() {
        sources.registry().getMeters().stream().filter(registered::contains).forEach(sources.registry()::remove);
        registered.clear();
        return CompletableFuture.completedFuture(null);
    }

    /**
     * Registers a gauge, replacing any with the same name and tags. When outboxes are not told apart by a tag, that
     * lets a promoted replica take over the gauges of its primary.
     */
    private void register(Gauge.Builder<?> builder) {
        builder.tags(sources.meters().tagsOf(outbox));
        sources.registry().remove(builder.register(sources.registry()));
        registered.add(builder.register(sources.registry()));
    }

    private <T> Gauge.Builder<?> gauge(String name, Readings<T> readings, ToDoubleFunction<T> value) {
        return Gauge.builder(
                name, () -> readings.of(outbox).map(value::applyAsDouble).orElse(Double.NaN));
    }
}
