package dev.scsoutbox.internal.actuator;

import dev.scsoutbox.operations.OutboxStatus;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

/**
 * Reports the outboxes' health. It is never {@code DOWN}, because restarting an instance doesn't repair a broker, and
 * the application can go on working while its messages wait.
 */
record OutboxHealthIndicator(Overview overview) implements HealthIndicator {

    private static final String DEGRADED = "DEGRADED";

    @Override
    public Health health() {
        List<Verdict> all = overview.all();
        if (all.size() == 1 && !overview.outboxes().areSeveral()) {
            return ofOne(all.get(0));
        }
        Map<String, String> troubled = new TreeMap<>();
        all.forEach(entry ->
                Optional.ofNullable(entry.problem()).ifPresent(problem -> troubled.put(entry.name(), problem)));
        List<OutboxStatus> statuses =
                all.stream().flatMap(entry -> Stream.ofNullable(entry.status())).toList();
        return (troubled.isEmpty()
                        ? Health.up()
                        : Health.status(DEGRADED)
                                .withDetail(
                                        "reason",
                                        "%d of %d outboxes are in trouble.".formatted(troubled.size(), all.size()))
                                .withDetail("outboxes", troubled))
                .withDetail(
                        "pending",
                        statuses.stream().mapToLong(OutboxStatus::pending).sum())
                .withDetail(
                        "deadLetters",
                        statuses.stream().mapToLong(OutboxStatus::deadLetters).sum())
                .build();
    }

    private static Health ofOne(Verdict outbox) {
        Health.Builder health =
                outbox.problem() != null ? Health.status(DEGRADED).withDetail("reason", outbox.problem()) : Health.up();
        health.withDetail("state", outbox.state().label());
        OutboxStatus status = outbox.status();
        if (status == null) {
            return health.build();
        }
        health.withDetail("pending", status.pending()).withDetail("deadLetters", status.deadLetters());
        OutboxStatus.Slot slot = status.cdc();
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
