package dev.scsoutbox.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.fixtures.Store;
import dev.scsoutbox.publish.GroupingKey;
import dev.scsoutbox.publish.GroupingKeyGenerator;
import dev.scsoutbox.servers.SqlServer;
import dev.scsoutbox.servers.Technology;
import java.util.List;
import java.util.function.Consumer;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.cloud.stream.function.StreamBridge;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.kafka.support.ProducerListener;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.util.MimeTypeUtils;

/** An application that sends a workload from a store to a sink. It starts paused. */
final class Application implements AutoCloseable {

    private static final String PAUSED = "scs-outbox.publishing.paused";

    private final App app;
    private final Store store;
    private final Sink sink;
    private final StreamBridge bridge;

    /** Takes settings as {@code name=value}. */
    Application(Store store, Sink sink, List<String> settings) {
        this(store, sink, settings, builder -> {});
    }

    Application(Store store, Sink sink, List<String> settings, Consumer<App.Builder> more) {
        App.Builder builder = builder(store, sink, settings);
        more.accept(builder);
        this.store = store;
        this.sink = sink;
        this.app = builder.start();
        this.bridge = app.bridge();
    }

    static App.Builder builder(Store store, Sink sink, List<String> settings) {
        App.Builder builder = new App.Builder().source(Beans.class);
        store.configure(builder);
        builder.with(sink.properties())
                .with(PAUSED + "=true", "spring.application.name=bench", "spring.datasource.hikari.minimum-idle=10")
                .with(settings.toArray(String[]::new));
        if (sink instanceof Queues) {
            builder.using(Technology.RABBIT);
        }
        if (settings.contains("scs-outbox.metrics.enabled=true")) {
            builder.using(Technology.METRICS);
        }
        if (settings.contains("scs-outbox.tracing.enabled=true")) {
            builder.using(Technology.METRICS).using(Technology.TRACING);
        }
        return builder;
    }

    /** In a JVM of its own, any line resumes it. */
    static final class Beans {
        @Bean
        GroupingKeyGenerator byKey() {
            return values -> GroupingKey.of(new String(
                    (byte[]) requireNonNull(values.getMessageHeaders().get(KafkaHeaders.KEY)), UTF_8));
        }

        @Bean
        App.Listener resumer(ConfigurableApplicationContext context) {
            return line -> new App(context).refresh(PAUSED, "false");
        }

        @Bean
        @ConditionalOnProperty("bench.listener")
        ProducerListener<Object, Object> listener() {
            return new ProducerListener<>() {};
        }
    }

    /** An application on PostgreSQL, whose topic is left to the end of the benchmark. */
    static Application idle(Servers servers, List<String> settings) {
        Topics topics = new Topics(servers);
        topics.create(1);
        return new Application(SqlStore.on(SqlServer.POSTGRESQL), topics, settings);
    }

    <T> T bean(Class<T> type) {
        return app.bean(type);
    }

    <T> T bean(String name, Class<T> type) {
        return app.context().getBean(name, type);
    }

    boolean isDrained() {
        return app.repository().backlog().pending().isEmpty();
    }

    void resume() {
        app.refresh(PAUSED, "false");
    }

    void publish(Object event) {
        app.context().publishEvent(event);
    }

    /** Sends in the current transaction. */
    void send(Workload workload, int number) {
        bridge.send(
                sink.destination(workload.destination(number)),
                MessageBuilder.withPayload(workload.value(number))
                        .copyHeaders(workload.headers(number))
                        .setHeader(KafkaHeaders.KEY, workload.key(number))
                        .build(),
                MimeTypeUtils.APPLICATION_OCTET_STREAM);
    }

    void commit(Workload workload, List<Integer> numbers) {
        app.inTransaction(() -> numbers.forEach(number -> send(workload, number)));
    }

    /** Stores a backlog by real sends, in large transactions. */
    void fill(Workload workload) {
        workload.batches().forEach(numbers -> commit(workload, numbers));
        store.checkpoint();
    }

    /** Leaves the store to another instance. */
    void stop() {
        app.close();
    }

    @Override
    public void close() {
        stop();
        store.close();
    }
}
