package dev.scsoutbox.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.Store;
import dev.scsoutbox.publish.GroupingKey;
import dev.scsoutbox.publish.GroupingKeyGenerator;
import dev.scsoutbox.publish.OutboxMessagePublisherInterceptor;
import dev.scsoutbox.publish.archive.json.JsonMapper;
import dev.scsoutbox.serialization.SerializationEngine;
import dev.scsoutbox.servers.Technology;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import net.javacrumbs.shedlock.core.LockProvider;
import net.javacrumbs.shedlock.provider.jdbctemplate.JdbcTemplateLockProvider;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.jdbc.DataSourceBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;

/** Moves an application from the original by the steps of docs/migration.md. The original is played by its rows. */
class MigrationTests extends EndToEnd {

    private static final String YAML = """
            spring.cloud.stream.kafka.bindings.out.producer:
              sync: true
              configuration.linger.ms: 0
            spring.cloud.stream.bindings.out.producer.use-native-encoding: true
            spring.kafka.producer.value-serializer: org.apache.kafka.common.serialization.StringSerializer
            scs-outbox:
              bindings:
                inclusions: [out]
              jdbc.table-name: SCS_OUTBOX
              metrics.enabled: true
              publishing:
                batch-size: 10
                after-commit: true
                grouping-strategy: CUSTOM_GROUPING_KEY
                scheduler:
                  task-name: outboxPublishingTask
                  cron-expression: "* * * * * *"
                  lock-at-most-for: PT5M
                archive:
                  enabled: true
                  json-payload-enabled: true
            """;

    static class Reversing implements SerializationEngine {
        @Override
        public byte[] serialize(Object value) {
            return new StringBuilder((String) value).reverse().toString().getBytes(UTF_8);
        }

        @Override
        public Object deserialize(byte[] bytes) {
            return new StringBuilder(new String(bytes, UTF_8)).reverse().toString();
        }
    }

    /** The application's beans, with only their imports changed. */
    @EnableScheduling
    @EnableAsync
    static class Beans {

        final List<Object> heard = new CopyOnWriteArrayList<>();

        @Bean
        SerializationEngine engine() {
            return new Reversing();
        }

        @Bean
        GroupingKeyGenerator generator() {
            return values -> GroupingKey.of(values.getDestination() + values.getBindingName());
        }

        @Bean
        OutboxMessagePublisherInterceptor audit() {
            return message -> heard.add(message.getPayload());
        }

        @Bean
        JsonMapper<String> mapper() {
            return text -> "[" + text + "]";
        }

        @Bean
        ExecutorService outboxExecutorService() {
            return Executors.newFixedThreadPool(2);
        }

        @Bean
        DataSource outboxPublishingDataSource(@Value("${spring.datasource.url}") String url) {
            return DataSourceBuilder.create().url(url).username("postgres").build();
        }

        @Bean
        LockProvider lockProvider(DataSource dataSource) {
            return new JdbcTemplateLockProvider(dataSource);
        }
    }

    private final AtomicInteger sent = new AtomicInteger();

    private void sendAsOriginal() {
        store().insertAsOriginal(new Store.OriginalRow(
                UUID.randomUUID().toString(),
                "out",
                topic,
                Instant.now(),
                "{\"scs-outbox-serialization-engine\":\"" + Reversing.class.getName() + "\"}",
                new Reversing().serialize("" + sent.getAndIncrement())));
    }

    @Test
    void aRollingDeployKeepsEveryRowSettingAndBean() {
        store().createAsOriginal();
        store().createArchiveAsOriginal();
        IntStream.range(0, 25).forEach(i -> sendAsOriginal());

        CompletableFuture<App> starting = CompletableFuture.supplyAsync(
                appWithDefaults()
                        .binding("out", topic)
                        .using(Technology.METRICS)
                        .source(Beans.class)
                        .with(App.yaml(YAML))::start,
                task -> new Thread(task).start());
        await().until(() -> {
            sendAsOriginal();
            return starting.isDone();
        });
        App app = starting.join();
        for (int i = 0; i < 20; i++) {
            app.inTransaction(() -> app.bridge().send("out", "" + sent.getAndIncrement()));
            sendAsOriginal();
        }

        assertThat(drained(topic)).isEqualTo(numbers(sent.get()));
        assertThat(app.bean(Beans.class).heard).isEqualTo(numbers(sent.get()));
        assertThat(store().archive().values())
                .hasSize(sent.get() + 1)
                .extracting(row -> row.get("jsonpayload"))
                .contains("[10]");
    }
}
