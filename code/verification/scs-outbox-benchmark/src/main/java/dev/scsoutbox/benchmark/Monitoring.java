package dev.scsoutbox.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.awaitility.Awaitility.await;

import dev.scsoutbox.operations.MessageKey;
import dev.scsoutbox.operations.OutboxOperations;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.cloud.stream.function.StreamBridge;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.Assert;

/** Times what a monitoring system asks of an application whose outbox and archive are both large. */
final class Monitoring {

    private static final int CALLS = 20;
    private static final String SEARCHED = "old";

    private Monitoring() {}

    static Row row(Servers servers, Workload workload) {
        Supplier<Application> applications = servers.lazily(() -> {
            Application application = Application.idle(
                    servers, List.of("scs-outbox.metrics.enabled=true", "scs-outbox.publishing.archive.enabled=true"));
            fillArchive(application, workload.messages());
            // A real message, so that a search has something to find among them.
            application
                    .bean(TransactionTemplate.class)
                    .executeWithoutResult(status -> application
                            .bean(StreamBridge.class)
                            .send(
                                    SEARCHED,
                                    MessageBuilder.withPayload("0")
                                            .setHeader(KafkaHeaders.KEY, "4711".getBytes(UTF_8))
                                            .build()));
            application.resume();
            await().atMost(Duration.ofMinutes(1)).until(application::isDrained);
            application.bean(OutboxOperations.class).pause("*");
            application.fill(workload);
            Gauge pending = application
                    .bean(MeterRegistry.class)
                    .get("outbox.messages.pending")
                    .gauge();
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> Math.abs(pending.value() / workload.messages() - 1) < 0.1);
            return application;
        });
        return Row.of(
                "a million pending and a million archived",
                "milliseconds",
                entry(
                        "status",
                        applications,
                        application -> application
                                        .bean(OutboxOperations.class)
                                        .status()
                                        .pending()
                                > 0),
                entry(
                        "finding a key",
                        applications,
                        application -> application
                                        .bean(OutboxOperations.class)
                                        .find(MessageKey.of(SEARCHED, "4711"))
                                        .messages()
                                        .size()
                                == 1),
                entry(
                        "health",
                        applications,
                        application -> requireNonNull(application
                                        .bean("outboxHealthIndicator", HealthIndicator.class)
                                        .health())
                                .getStatus()
                                .equals(Status.UP)),
                entry(
                        "a Prometheus scrape",
                        applications,
                        application -> !application
                                .bean(PrometheusMeterRegistry.class)
                                .scrape()
                                .matches("(?s).*\noutbox_\\w+ NaN.*")));
    }

    /** Adds rows that were archived two days ago. */
    static void fillArchive(Application application, int rows) {
        application.bean(JdbcTemplate.class).update("""
                INSERT INTO SCS_OUTBOX_ARCHIVE (ID, ARCHIVED_AT, CAPTURED_AT, DESTINATION, HEADERS, PAYLOAD, SERIALIZATION, BINDING_NAME, SEQ, KEY_HASH)
                SELECT lpad(n::text, 36, '0'), time, time, 'old', repeat('h', 170), repeat('p', 256)::bytea, 'none', 'old', n, hashint8extended(n % 1000, 0) FROM generate_series(1, ?) n, LATERAL (SELECT now() - interval '2 days' + n * interval '1 ms' AS time) captured""", rows);
    }

    private static Row.Entry entry(String name, Supplier<Application> applications, Predicate<Application> call) {
        return new Row.Entry(name, warmUp -> {
            Application application = applications.get();
            long start = System.nanoTime();
            for (int i = 0; i < CALLS; i++) {
                Assert.state(call.test(application), "The answer is wrong");
            }
            return (System.nanoTime() - start) / 1e6 / CALLS;
        });
    }
}
