package dev.scsoutbox.actuator;

import dev.scsoutbox.operations.BackgroundReading;
import dev.scsoutbox.operations.OutboxStatus;
import java.time.Duration;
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
        return status.furthestBehind()
                .filter(destination -> destination.oldestAgeSeconds() * 1000 > maxAge.toMillis())
                .map(late -> Health.status(DEGRADED)
                        .withDetail("reason", "A message for %s has waited %d seconds.".formatted(late.name(), (long)
                                        late.oldestAgeSeconds())))
                .orElseGet(Health::up)
                .withDetail("pending", status.pending())
                .withDetail("deadLetters", status.deadLetters())
                .build();
    }
}
