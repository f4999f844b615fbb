package dev.scsoutbox.internal.actuator;

import dev.scsoutbox.internal.operations.BackgroundReading;
import dev.scsoutbox.operations.OutboxStatus;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

/** Never {@code DOWN}: restarting an instance mends no broker, and its business goes on meanwhile. */
record OutboxHealthIndicator(BackgroundReading<OutboxStatus> snapshot, Duration maxAge) implements HealthIndicator {

    private static final String DEGRADED = "DEGRADED";

    @Override
    public Health health() {
        OutboxStatus status = snapshot.get().orElse(null);
        if (status == null) {
            return Health.status(DEGRADED)
                    .withDetail("reason", "The store can't be read.")
                    .build();
        }
        OutboxStatus.Slot slot = status.cdc();
        Health.Builder health = Optional.ofNullable(slot)
                .map(OutboxStatus.Slot::problem)
                .or(() -> status.furthestBehind()
                        .filter(destination -> destination.oldestAgeSeconds() * 1000 > maxAge.toMillis())
                        .map(late -> "A message for %s has waited %d seconds."
                                        .formatted(late.name(), (long) late.oldestAgeSeconds())
                                + (late.missing() != null ? " It needs an instance that has " + late.missing() : "")))
                .map(reason -> Health.status(DEGRADED).withDetail("reason", reason))
                .orElseGet(Health::up)
                .withDetail("pending", status.pending())
                .withDetail("deadLetters", status.deadLetters());
        Map<String, String> missing = status.destinations().stream()
                .filter(destination -> destination.missing() != null)
                .collect(Collectors.toMap(
                        OutboxStatus.Destination::name, destination -> String.valueOf(destination.missing())));
        if (!missing.isEmpty()) {
            health.withDetail("missing", missing);
        }
        return (slot != null ? health.withDetail("cdc", slot) : health).build();
    }
}
