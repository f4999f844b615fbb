package dev.scsoutbox.internal.metrics;

import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.internal.operations.BackgroundReading;
import dev.scsoutbox.internal.relay.LocalRelay;
import dev.scsoutbox.operations.OutboxStatus;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The gauges. Those of the store are {@code NaN} while it doesn't answer. */
final class OutboxGauges implements AutoCloseable {

    private final BackgroundReading<Long> pending;

    OutboxGauges(
            MeterRegistry registry,
            OutboxMessageRepository store,
            @Nullable BackgroundReading<OutboxStatus> status,
            @Nullable LocalRelay relay) {
        this.pending = new BackgroundReading<>(() -> store.count(OutboxStatus.EXACT_UP_TO), Duration.ZERO);
        gauge("outbox.messages.pending", pending, Long::doubleValue)
                .description("Messages in the outbox: exact up to 10,000, estimated above")
                .register(registry);
        Gauge.builder("outbox.relay.active", () -> relay != null && relay.isActive() ? 1 : 0)
                .description("1 on the instance that holds the lock")
                .register(registry);
        if (status != null) {
            gauge(
                            "outbox.messages.oldest.age",
                            status,
                            now -> now.furthestBehind()
                                    .map(OutboxStatus.Destination::oldestAgeSeconds)
                                    .orElse(0.0))
                    .baseUnit("seconds")
                    .description("The age of the oldest message that isn't paused")
                    .register(registry);
            gauge(
                            "outbox.groups.held",
                            status,
                            now -> now.destinations().stream()
                                    .mapToLong(OutboxStatus.Destination::heldGroups)
                                    .sum())
                    .description("Groups that wait for a message that failed")
                    .register(registry);
            gauge("outbox.messages.dead", status, OutboxStatus::deadLetters)
                    .description("Parked messages")
                    .register(registry);
        }
    }

    private static <T> Gauge.Builder<?> gauge(String name, BackgroundReading<T> reading, ToDoubleFunction<T> value) {
        return Gauge.builder(name, () -> reading.get().map(value::applyAsDouble).orElse(Double.NaN));
    }

    @Override
    public void close() {
        pending.close();
    }
}
