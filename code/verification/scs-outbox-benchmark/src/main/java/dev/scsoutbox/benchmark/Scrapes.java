package dev.scsoutbox.benchmark;

import static org.awaitility.Awaitility.await;

import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.springframework.util.Assert;

/** Times a Prometheus scrape of an application that has a backlog. */
final class Scrapes {

    private Scrapes() {}

    static Row row(Servers servers, Workload large) {
        return Row.of(
                "a scrape",
                "milliseconds",
                entry("7 pending", servers, large.withMessages(7)),
                entry("a million pending", servers, large));
    }

    private static Row.Entry entry(String name, Servers servers, Workload workload) {
        Supplier<Application> application = servers.lazily(() -> {
            Application started = Application.idle(servers, List.of("scs-outbox.metrics.enabled=true"));
            started.fill(workload);
            return started;
        });
        return new Row.Entry(name, warmUp -> {
            PrometheusMeterRegistry registry = application.get().bean(PrometheusMeterRegistry.class);
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> Math.abs(registry.get("outbox.messages.pending")
                                                    .gauge()
                                                    .value()
                                            / workload.messages()
                                    - 1)
                            < 0.1);
            long start = System.nanoTime();
            for (int i = 0; i < 20; i++) {
                Assert.state(
                        !registry.scrape().contains("outbox_messages_pending NaN"), "The count did not come in time");
            }
            return (System.nanoTime() - start) / 20e6;
        });
    }
}
