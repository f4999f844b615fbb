package dev.scsoutbox.benchmark;

import static org.awaitility.Awaitility.await;

import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.servers.SqlServer;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.springframework.cloud.stream.binding.BindingsLifecycleController;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;

/** Times a consumer behind the inbox, from Kafka, which inserts a row for each message. */
final class InboxBatches {
    private static final int MESSAGES = 20_000;

    private InboxBatches() {}

    static Row row(Servers servers) {
        return Row.of(
                "consuming through the inbox", "messages a second", entry(servers, "single"), entry(servers, "batch"));
    }

    private static Row.Entry entry(Servers servers, String function) {
        return new Row.Entry(function, warmUp -> {
            Topics topics = new Topics(servers);
            topics.create(1);
            String binding = function + "-in-0";
            String prefix = "stream.bindings." + binding + ".";
            List<String> settings = List.of(
                    "scs-outbox.inbox.enabled=true",
                    "spring.cloud.function.definition=" + function,
                    prefix + "destination=" + topics.destination(0),
                    prefix + "group=stock",
                    prefix + "consumer.auto-startup=false",
                    prefix + "consumer.batch-mode=" + function.equals("batch"));
            try (Application application = new Application(
                    SqlStore.on(SqlServer.POSTGRESQL), topics, settings, builder -> builder.source(Stock.class))) {
                application
                        .bean(JdbcTemplate.class)
                        .execute("CREATE TABLE stock (id bigserial PRIMARY KEY, item text)");
                application.fill(Workload.of(MESSAGES));
                application.resume();
                await().atMost(Duration.ofMinutes(2)).until(application::isDrained);
                application.bean(BindingsLifecycleController.class).start(binding);
                return application.bean(Stock.class).rate.join();
            }
        });
    }

    static final class Stock {
        private final JdbcTemplate jdbc;
        private final CompletableFuture<Double> rate = new CompletableFuture<>();
        private long start;
        private int consumed;

        Stock(JdbcTemplate jdbc) {
            this.jdbc = jdbc;
        }

        @Bean
        Consumer<byte[]> single() {
            return payload -> count(1, () -> jdbc.update("INSERT INTO stock (item) VALUES (?)", "teapot"));
        }

        @Bean
        Consumer<List<byte[]>> batch() {
            return payloads -> count(
                    payloads.size(),
                    () -> jdbc.batchUpdate(
                            "INSERT INTO stock (item) VALUES (?)",
                            Collections.nCopies(payloads.size(), new Object[] {"teapot"})));
        }

        private synchronized void count(int messages, Runnable work) {
            start = consumed == 0 ? System.nanoTime() : start;
            work.run();
            consumed += messages;
            if (consumed >= MESSAGES) {
                rate.complete(consumed * 1e9 / (System.nanoTime() - start));
            }
        }
    }
}
