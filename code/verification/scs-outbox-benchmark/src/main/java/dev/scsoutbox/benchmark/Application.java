package dev.scsoutbox.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.scsoutbox.publish.GroupingKey;
import dev.scsoutbox.publish.GroupingKeyGenerator;
import dev.scsoutbox.serialization.MessageCodec;
import dev.scsoutbox.servers.Technology;
import dev.scsoutbox.store.NewMessage;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.cloud.context.environment.EnvironmentChangeEvent;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.data.mongodb.MongoDatabaseFactory;
import org.springframework.data.mongodb.MongoTransactionManager;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.messaging.MessageHeaders;
import org.springframework.util.MimeTypeUtils;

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

    /** Takes settings as {@code name=value}. It starts paused. */
    Application(BacklogStore database, Sink sink, List<String> settings) {
        this.database = database;
        this.sink = sink;
        properties.putAll(database.properties());
        properties.putAll(sink.properties());
        properties.put(PAUSED, true);
        settings.stream().map(setting -> setting.split("=", 2)).forEach(parts -> properties.put(parts[0], parts[1]));
        properties.put(
                Technology.PROPERTY,
                database.technology()
                        + (sink instanceof Queues ? ",RABBIT" : "")
                        + (properties.containsKey("scs-outbox.metrics.enabled") ? ",METRICS" : ""));
        StandardEnvironment environment = new StandardEnvironment();
        environment.getPropertySources().addFirst(new MapPropertySource("bench", properties));
        this.context = new SpringApplicationBuilder(Beans.class)
                .environment(environment)
                .bannerMode(Banner.Mode.OFF)
                .logStartupInfo(false)
                .registerShutdownHook(false)
                .web(WebApplicationType.NONE)
                .run();
    }

    <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    void resume() {
        properties.put(PAUSED, false);
        context.publishEvent(new EnvironmentChangeEvent(Set.of(PAUSED)));
    }

    /** Stores a backlog in bulk. The rows are encoded by the application's own codec, so they equal captured ones. */
    void fill(Workload workload) {
        MessageCodec codec = bean(MessageCodec.class);
        long start = System.currentTimeMillis();
        workload.batches()
                .forEach(numbers -> database.addToOutbox(numbers.stream()
                        .map(number -> {
                            Map<String, Object> headers = new LinkedHashMap<>(workload.headers(number));
                            headers.put(KafkaHeaders.KEY, workload.key(number));
                            headers.put(MessageHeaders.CONTENT_TYPE, MimeTypeUtils.APPLICATION_OCTET_STREAM_VALUE);
                            MessageCodec.Encoded encoded = codec.encode(headers, workload.payload(number), null);
                            // Like capture's, the ids begin with the time, and ten share each millisecond.
                            ThreadLocalRandom random = ThreadLocalRandom.current();
                            UUID id =
                                    new UUID((start + number / 10) << 16 | random.nextInt(1 << 16), random.nextLong());
                            String destination = sink.destination(workload.destination(number));
                            return new NewMessage(
                                    id.toString(), destination, destination, encoded.headers(), encoded.payload());
                        })
                        .toList()));
        database.settle();
    }

    @Override
    public void close() {
        context.close();
        database.close();
    }
}
