package dev.scsoutbox.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.fixtures.Store;
import dev.scsoutbox.publish.OutboxMessagePublisherInterceptor;
import dev.scsoutbox.servers.SqlServer;
import java.time.Instant;
import java.util.List;
import java.util.TimeZone;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.util.function.ThrowingSupplier;

class SqlDeliveryTests {

    abstract static class On extends DeliverySuite {

        private final SqlServer server;

        On(SqlServer server) {
            this.server = server;
        }

        @Override
        SqlStore newStore() {
            return SqlStore.on(server);
        }

        @Test
        void instancesInDifferentTimeZonesKeepTheOrder() {
            TimeZone original = TimeZone.getDefault();
            closing(() -> TimeZone.setDefault(original));
            List<String> zones = List.of("Pacific/Kiritimati", "UTC", "Pacific/Pago_Pago");
            for (int i = 0; i < zones.size(); i++) {
                TimeZone.setDefault(TimeZone.getTimeZone(zones.get(i)));
                try (App app = app().captureOnly().start()) {
                    app.commit("out", "" + i);
                }
            }
            List<Instant> captured = new CopyOnWriteArrayList<>();
            app().bean(
                            "times",
                            OutboxMessagePublisherInterceptor.class,
                            message -> captured.add(message.getCapturedAt()))
                    .start();

            assertThat(drained(topic)).isEqualTo(numbers(3));
            assertThat(captured)
                    .isSorted()
                    .allSatisfy(time -> assertThat(time)
                            .isBetween(
                                    Instant.now().minusSeconds(600),
                                    Instant.now().plusSeconds(600)));
        }

        @Test
        void instancesThatStartTogetherUpgradeTheTableOnce() {
            store().createAsOriginal();
            Instant now = Instant.now();
            store().insertAsOriginal(Store.OriginalRow.of("out", topic, now, "1"));
            store().insertAsOriginal(Store.OriginalRow.of("out", topic, now.minusSeconds(5), "0"));
            CyclicBarrier together = new CyclicBarrier(3);
            BeanPostProcessor gate = new BeanPostProcessor() {
                @Override
                public Object postProcessAfterInitialization(Object bean, String name) {

                    if (bean instanceof DataSource) {
                        ThrowingSupplier.of(() -> together.await(1, TimeUnit.MINUTES))
                                .get();
                    }
                    return bean;
                }
            };
            Stream.generate(() -> app().bean("gate", BeanPostProcessor.class, gate))
                    .limit(3)
                    .map(app -> CompletableFuture.supplyAsync(app::start, task -> new Thread(task).start()))
                    .toList()
                    .forEach(CompletableFuture::join);

            assertThat(drained(topic)).isEqualTo(numbers(2));
        }

        /** The failure's SQL is cut short after each statement in turn, as a killed instance would leave it. */
        @Test
        void finishesAnUpgradeThatWasCutShort() {
            store().createAsOriginal();
            String failure =
                    app().with("scs-outbox.jdbc.initialize-schema=never").failure();
            assertThat(failure).contains("scs-outbox.jdbc.initialize-schema is never");
            String sql = failure.substring(failure.lastIndexOf("Run this SQL once:") + 18)
                    .split("\\R\\tat ", 2)[0];
            List<String> statements = List.of(sql.replaceAll("--.*", "").strip().split(";\\s*"));
            assertThat(statements).hasSizeGreaterThan(3);

            for (int done = 1; done <= statements.size(); done++) {
                SqlStore store = newStore();
                String destination = newTopic();
                store.createAsOriginal();
                for (int number : new int[] {2, 0, 1}) {
                    Instant time = Instant.now().minusSeconds(100 - 10L * number);
                    store.insertAsOriginal(Store.OriginalRow.of("out", destination, time, "" + number));
                }
                store.jdbc().batchUpdate(statements.subList(0, done).toArray(String[]::new));
                store.insertAsOriginal(Store.OriginalRow.of("out", destination, Instant.now(), "3"));
                App.Builder builder = app().binding("out", destination)
                        .with("scs-outbox.jdbc.initialize-schema=" + (done == statements.size() ? "never" : "always"));
                store.configure(builder);
                try (App ignored = builder.start()) {
                    awaitValues(destination, "0", "1", "2", "3");
                }
            }
        }
    }

    @Nested
    class Postgres extends On {
        Postgres() {
            super(SqlServer.POSTGRESQL);
        }
    }

    @Nested
    class MariaDb extends On {
        MariaDb() {
            super(SqlServer.MARIADB);
        }
    }

    @Nested
    @EnabledIfSystemProperty(named = "tests.all", matches = "true", disabledReason = "MariaDB has the same dialect")
    class MySql extends On {
        MySql() {
            super(SqlServer.MYSQL);
        }
    }

    @Nested
    class H2 extends On {
        H2() {
            super(SqlServer.H2);
        }
    }
}
