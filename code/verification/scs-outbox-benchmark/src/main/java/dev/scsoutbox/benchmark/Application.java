package dev.scsoutbox.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.internal.binder.Routes;
import dev.scsoutbox.internal.codec.MessageCodec;
import dev.scsoutbox.internal.codec.TraceContext;
import dev.scsoutbox.internal.trace.MessageTracer;
import dev.scsoutbox.publish.GroupingKey;
import dev.scsoutbox.publish.GroupingKeyGenerator;
import dev.scsoutbox.servers.SqlServer;
import dev.scsoutbox.servers.Technology;
import dev.scsoutbox.store.NewMessage;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.cloud.context.environment.EnvironmentChangeEvent;
import org.springframework.cloud.stream.function.StreamBridge;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.data.mongodb.MongoDatabaseFactory;
import org.springframework.data.mongodb.MongoTransactionManager;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.messaging.MessageHeaders;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.util.MimeTypeUtils;
import org.springframework.util.function.SingletonSupplier;

/** A Spring Boot application with the starter, and only the settings that it is given. */
final class Application implements AutoCloseable {

    private static final String PAUSED = "scs-outbox.publishing.paused";

    @EnableAutoConfiguration
    static class Beans {

        @Bean
        GroupingKeyGenerator byTenant() {
            return values -> GroupingKey.of(new String(
                    (byte[]) requireNonNull(values.getMessageHeaders().get(KafkaHeaders.KEY)), UTF_8));
        }

        @Bean
        @ConditionalOnProperty("spring.mongodb.uri")
        MongoTransactionManager mongoTransactionManager(MongoDatabaseFactory factory) {
            return new MongoTransactionManager(factory);
        }
    }

    private final Map<String, Object> properties = new HashMap<>();
    private final ConfigurableApplicationContext context;
    private final BacklogStore database;
    private final Sink sink;
    private final Supplier<Optional<MessageTracer>> tracer = SingletonSupplier.of(this::findTracer);
    private final Supplier<Routes> routes = SingletonSupplier.of(() -> bean(Routes.class));
    private final Supplier<StreamBridge> bridge = SingletonSupplier.of(() -> bean(StreamBridge.class));

    /** Takes settings as {@code name=value}. It starts paused. */
    Application(BacklogStore database, Sink sink, List<String> settings) {
        this(database, sink, settings, List.of(), context -> {});
    }

    Application(
            BacklogStore database,
            Sink sink,
            List<String> settings,
            List<Technology> peers,
            ApplicationContextInitializer<GenericApplicationContext> beans) {
        this.database = database;
        this.sink = sink;
        properties.putAll(database.properties());
        properties.putAll(sink.properties());
        properties.put(PAUSED, true);
        settings.stream().map(setting -> setting.split("=", 2)).forEach(parts -> properties.put(parts[0], parts[1]));
        properties.put(
                Technology.PROPERTY,
                database.technology() + "," + peers + (sink instanceof Queues ? ",RABBIT" : "")
                        + (properties.containsKey("scs-outbox.metrics.enabled") ? ",METRICS" : "")
                        + (properties.containsKey("scs-outbox.tracing.enabled") ? ",METRICS,TRACING" : ""));
        StandardEnvironment environment = new StandardEnvironment();
        environment.getPropertySources().addFirst(new MapPropertySource("bench", properties));
        this.context = new SpringApplicationBuilder(Beans.class)
                .environment(environment)
                .bannerMode(Banner.Mode.OFF)
                .logStartupInfo(false)
                .registerShutdownHook(false)
                .web(WebApplicationType.NONE)
                .initializers(beans)
                .run();
    }

    <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    <T> T bean(String name, Class<T> type) {
        return context.getBean(name, type);
    }

    boolean isDrained() {
        return bean(OutboxMessageRepository.class).backlog().pending().isEmpty();
    }

    void resume() {
        properties.put(PAUSED, false);
        context.publishEvent(new EnvironmentChangeEvent(Set.of(PAUSED)));
    }

    private Optional<MessageTracer> findTracer() {
        return context.getBeanProvider(MessageTracer.class).stream().findFirst();
    }

    void publish(Object event) {
        context.publishEvent(event);
    }

    /** Sends in the current transaction. */
    void send(Workload workload, int number) {
        bridge.get()
                .send(
                        sink.destination(0),
                        MessageBuilder.withPayload(workload.payload(number))
                                .setHeader(KafkaHeaders.KEY, workload.key(number))
                                .build(),
                        MimeTypeUtils.APPLICATION_OCTET_STREAM);
    }

    /** Stores a backlog in bulk, with ten messages to a millisecond. */
    void fill(Workload workload) {
        long start = System.currentTimeMillis();
        workload.batches()
                .forEach(numbers -> database.addToOutbox(numbers.stream()
                        .map(number -> row(workload, number, start + number / 10))
                        .toList()));
        database.settle();
    }

    /** Encoded by the application's own codec, so that it equals a captured one. */
    NewMessage row(Workload workload, int number, long millis) {
        Map<String, Object> headers = new LinkedHashMap<>(workload.headers(number));
        headers.put(KafkaHeaders.KEY, workload.key(number));
        if (!workload.avro()) {
            headers.put(MessageHeaders.CONTENT_TYPE, MimeTypeUtils.APPLICATION_OCTET_STREAM_VALUE);
        }
        String destination = sink.destination(workload.destination(number));
        TraceContext trace = null;
        if (tracer.get().isPresent()) {
            MessageTracer.Span capture = tracer.get().get().capture(destination, destination);
            trace = capture.context();
            capture.end(null);
        }
        MessageCodec.Encoded encoded = bean(MessageCodec.class).encode(headers, workload.value(number), null, trace);
        String id = newId(millis);
        byte[] record = routes.get()
                .get(null, destination)
                .recordWriter()
                .map(writer -> writer.write(
                        new OutboxMessage(
                                UUID.fromString(id),
                                destination,
                                destination,
                                Instant.ofEpochMilli(millis),
                                headers,
                                workload.value(number)),
                        Map.of()))
                .orElse(null);
        return new NewMessage(id, destination, destination, encoded.headers(), encoded.payload(), record);
    }

    /** Like capture's, it begins with the time. */
    static String newId(long millis) {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        return new UUID(millis << 16 | random.nextInt(1 << 16), random.nextLong()).toString();
    }

    /** An application on PostgreSQL, whose topic is left to the end of the benchmark. */
    static Application idle(Servers servers, List<String> settings) {
        Topics topics = new Topics(servers.kafka());
        topics.create(1);
        return new Application(new SqlBacklog(SqlServer.POSTGRESQL), topics, settings);
    }

    /** Leaves the database to another instance. */
    void stop() {
        context.close();
    }

    @Override
    public void close() {
        stop();
        database.close();
    }
}
