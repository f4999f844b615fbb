package dev.scsoutbox.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.fixtures.Store;
import dev.scsoutbox.servers.KafkaBroker;
import dev.scsoutbox.servers.SqlServer;
import dev.scsoutbox.servers.TopicReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.messaging.Message;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.util.function.SingletonSupplier;

/** What the tests share: a broker, a new database for each test, and applications that end with it. */
@ExtendWith(OutputCaptureExtension.class)
abstract class EndToEnd {

    /** Whether to run the full matrix. */
    static final boolean ALL = Boolean.getBoolean("tests.all");

    static final KafkaBroker KAFKA = new KafkaBroker().start();

    private static final AtomicInteger TOPICS = new AtomicInteger();

    static {
        Awaitility.setDefaultTimeout(Duration.ofSeconds(Long.getLong("tests.patience", 90)));
        Awaitility.setDefaultPollInterval(Duration.ofMillis(25));
        Awaitility.pollInSameThread();
        Awaitility.doNotCatchUncaughtExceptionsByDefault();
    }

    /** The name of a topic that doesn't exist yet. */
    final String topic = newTopic();

    private final Deque<AutoCloseable> resources = new ConcurrentLinkedDeque<>();
    private final Supplier<Store> store = SingletonSupplier.of(this::newStore);

    Store newStore() {
        return SqlStore.on(SqlServer.POSTGRESQL);
    }

    Store store() {
        return store.get();
    }

    <T extends AutoCloseable> T closing(T resource) {
        resources.push(resource);
        return resource;
    }

    @AfterEach
    void closeResources() throws Exception {
        for (AutoCloseable resource : resources) {
            resource.close();
        }
    }

    /** An application with no setting of the outbox's. */
    App.Builder appWithDefaults() {
        return appWithDefaults(store());
    }

    private App.Builder appWithDefaults(Store on) {
        App.Builder app = new App.Builder(this::closing)
                .with("stream.default-binder=kafka", "kafka.binder.brokers=" + KAFKA.address());
        on.configure(app);
        return app;
    }

    /** An application that polls and retries often, with the binding {@code out} to {@link #topic}. */
    App.Builder app() {
        return app(store());
    }

    /** The same, on another store than the test's own. */
    App.Builder app(Store on) {
        return appWithDefaults(on)
                .binding("out", topic)
                .with(
                        "scs-outbox.publishing.scheduler.fixed-rate=50",
                        "scs-outbox.publishing.retry.initial-delay=50ms",
                        "scs-outbox.publishing.retry.max-delay=300ms");
    }

    /** The same, under a {@link TransactionTests.Manager} on PostgreSQL, or else on a new store of this name. */
    App.Builder appUnder(String manager) {
        return manager.matches("J(DBC|PA|TA).*")
                ? TransactionTests.Manager.valueOf(manager).configure(app())
                : app(Store.on(manager));
    }

    void awaitPending(long count) {
        await().untilAsserted(() ->
                assertThat(store().pending()).as("pending messages").isEqualTo(count));
    }

    /** Waits until the outbox is empty, and returns all that the topic holds. */
    List<String> drained(String name) {
        awaitPending(0);
        return values(name);
    }

    static String newTopic() {
        return "topic-" + TOPICS.incrementAndGet();
    }

    static List<ConsumerRecord<byte[], byte[]>> records(KafkaBroker broker, String name) {
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
        try (TopicReader reader = new TopicReader(broker, name)) {
            reader.readNew(records::add);
        }
        return records;
    }

    static List<ConsumerRecord<byte[], byte[]>> records(String name) {
        return records(KAFKA, name);
    }

    static List<String> values(String name) {
        return records(name).stream().map(EndToEnd::value).toList();
    }

    static void awaitValues(String name, String... expected) {
        await().untilAsserted(() -> assertThat(values(name)).containsExactly(expected));
    }

    static String value(ConsumerRecord<byte[], byte[]> record) {
        return new String(record.value(), UTF_8).stripTrailing();
    }

    static String header(ConsumerRecord<byte[], byte[]> record, String name) {
        return new String(record.headers().lastHeader(name).value(), UTF_8);
    }

    static Message<byte[]> keyed(String key, String payload) {
        return MessageBuilder.withPayload(payload.getBytes(UTF_8))
                .setHeader(KafkaHeaders.KEY, key.getBytes(UTF_8))
                .build();
    }

    /** The texts "0", "1" and so on. */
    static List<String> numbers(int count) {
        return IntStream.range(0, count).mapToObj(String::valueOf).toList();
    }
}
