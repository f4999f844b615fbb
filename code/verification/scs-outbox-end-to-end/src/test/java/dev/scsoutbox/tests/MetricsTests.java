package dev.scsoutbox.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.internal.test.OpenTransaction;
import dev.scsoutbox.publish.OutboxMessagePublisherInterceptor;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.jdbc.core.JdbcTemplate;
import tools.jackson.databind.json.JsonMapper;

/** The meters, as a monitoring system sees them. */
class MetricsTests extends EndToEnd {

    private static final String METRICS = "scs-outbox.metrics.enabled=true";

    @Test
    void showInTheActuatorAndInAScrape() {
        App app = app().withActuator()
                .with(METRICS, "scs-outbox.publishing.paused=true", "stream.output-bindings=out")
                .bean("failing", OutboxMessagePublisherInterceptor.class, message -> {
                    throw new IllegalStateException();
                })
                .start();
        app.commitAll("out", numbers(7));
        assertThat(measured(app, "outbox.messages.pending")).isEqualTo(7);
        assertThat(measured(app, "outbox.capture.time")).isEqualTo(7);

        app.refresh("scs-outbox.publishing.paused", "false");
        awaitPending(0);

        await().until(() -> measured(app, "outbox.publishing.time") == 1);
        assertThat(measured(app, "spring.integration.send?tag=type:channel")).isEqualTo(7);
        assertThat(app.get("/actuator/prometheus").getBody())
                .contains(
                        "outbox_messages_pending 0.0",
                        "outbox_capture_time_seconds_count 7",
                        "outbox_publishing_delay_seconds_count 7",
                        "outbox_publishing_time_seconds_count 1",
                        "outbox_publishing_messages_total 7.0",
                        "outbox_publishing_postsend_errors_total{destination=\"" + topic
                                + "\",interceptor=\"MetricsTests\"} 7.0");
    }

    @Test
    void aScrapeDoesNotWaitForTheDatabase() {
        App app = app().withActuator().captureOnly().with(METRICS).start();
        JdbcTemplate jdbc = app.bean(JdbcTemplate.class);
        try (OpenTransaction ignored = app.begin(() -> jdbc.execute("LOCK TABLE SCS_OUTBOX"))) {
            assertThat(app.get("/actuator/prometheus").getBody()).contains("outbox_messages_pending NaN");
        }
    }

    @Test
    void warnsWithoutARegistryAndIsOffByDefault(CapturedOutput log) {
        MeterRegistry registry = new SimpleMeterRegistry();
        app().bean("registry", MeterRegistry.class, registry).start().commit("out", "0");
        assertThat(registry.getMeters())
                .noneMatch(meter -> meter.getId().getName().startsWith("outbox."));
        assertThat(log).doesNotContain("no MeterRegistry");

        app().with(METRICS).start();
        assertThat(log).contains("no MeterRegistry");
    }

    private static double measured(App app, String meter) {
        return JsonMapper.shared()
                .readTree(app.get("/actuator/metrics/" + meter).getBody())
                .at("/measurements/0/value")
                .asDouble();
    }
}
