package dev.scsoutbox.internal.metrics;

import dev.scsoutbox.internal.outbox.Outbox;
import dev.scsoutbox.internal.outbox.PeriodicTask;
import dev.scsoutbox.internal.threads.Background;
import dev.scsoutbox.operations.OutboxStatus;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Gauges for those of an outbox's destinations that are furthest behind. The choice and the values are renewed every few seconds. */
final class DestinationGauges extends PeriodicTask {

    private static final Duration PERIOD = Duration.ofSeconds(5);

    private final OutboxGauges.Sources sources;
    private final int limit;

    private final Map<MultiGauge, ToDoubleFunction<OutboxStatus.Destination>> gauges = new ConcurrentHashMap<>();

    DestinationGauges(Outbox outbox, OutboxGauges.Sources sources, int limit, Background background) {
        super("gauges", outbox, background, limit > 0 ? PERIOD : null);
        this.sources = sources;
        this.limit = limit;
    }

    @Override
    protected void run() {
        // Not in the constructor: the tags depend on whether there are other outboxes, which may still be opening.
        if (gauges.isEmpty()) {
            add(
                    "pending",
                    "A destination's messages in the outbox, up to 10,000",
                    null,
                    OutboxStatus.Destination::pending);
            add(
                    "oldest.age",
                    "The age of a destination's oldest message, paused or not",
                    "seconds",
                    OutboxStatus.Destination::oldestAgeSeconds);
            add(
                    "groups.held",
                    "A destination's groups that wait for a message that failed",
                    null,
                    OutboxStatus.Destination::heldGroups);
            add("paused", "1 while a destination is paused", null, destination -> destination.paused() ? 1 : 0);
        }
        show(sources.status().of(outbox()).map(OutboxStatus::destinations).orElse(List.of()));
    }

    @Override
    public CompletableFuture<?> stop() {
        return super.stop().thenRun(() -> show(List.of()));
    }

    private void add(
            String name, String description, @Nullable String unit, ToDoubleFunction<OutboxStatus.Destination> value) {
        gauges.put(
                MultiGauge.builder("outbox.destination." + name)
                        .description(description)
                        .baseUnit(unit)
                        .tags(sources.meters().tagsOf(outbox()))
                        .register(sources.registry()),
                value);
    }

    private void show(List<OutboxStatus.Destination> destinations) {
        List<OutboxStatus.Destination> shown = destinations.stream()
                .sorted(Comparator.comparingDouble(OutboxStatus.Destination::oldestAgeSeconds)
                        .reversed())
                .limit(limit)
                .toList();
        gauges.forEach((gauge, value) -> gauge.register(
                shown.stream()
                        .<MultiGauge.Row<?>>map(destination -> MultiGauge.Row.of(
                                Tags.of("destination", destination.name()), value.applyAsDouble(destination)))
                        .toList(),
                true));
    }
}
