package dev.scsoutbox.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.example.shipping.Address;
import com.example.shipping.Shipment;
import com.example.shipping.Speed;
import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.MongoStore;
import dev.scsoutbox.fixtures.Store;
import dev.scsoutbox.inbox.Inbox;
import dev.scsoutbox.internal.outbox.Outboxes;
import dev.scsoutbox.internal.store.Appointment;
import dev.scsoutbox.internal.store.Captured;
import dev.scsoutbox.internal.store.Timetable;
import dev.scsoutbox.operations.DeadLetter;
import dev.scsoutbox.operations.Erasure;
import dev.scsoutbox.operations.HeldMessage;
import dev.scsoutbox.operations.ListRequest;
import dev.scsoutbox.operations.MessageKey;
import dev.scsoutbox.operations.OutboxOperations;
import dev.scsoutbox.operations.Replay;
import dev.scsoutbox.servers.Technology;
import dev.scsoutbox.servers.TopicReader;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.kafka.support.KafkaNull;
import org.springframework.kafka.support.serializer.ToStringSerializer;
import org.springframework.messaging.support.MessageBuilder;

/**
 * What each release has stored must open in this one. A release's files under {@code stored} are never changed; to add
 * those of a new release, run {@link #writeThisRelease} with {@code -Dtests.release=VERSION}.
 */
class StoredDataTests extends EndToEnd {

    private static final Path RELEASES = Path.of("src/test/resources/stored");
    private static final String TOPIC = "stored";
    private static final Instant DUE = Instant.parse("2999-01-01T00:00:00Z");
    private static final String BY_KEY = "scs-outbox.publishing.grouping-strategy=KAFKA_MESSAGE_KEY";

    private static final Shipment SHIPMENT =
            new Shipment(7, Instant.ofEpochMilli(5), new BigDecimal("1.50"), Speed.FAST, new Address("Lugo"));

    private App.Builder application(Store store) {
        App.Builder app = new App.Builder(this::closing)
                .binding("raw", TOPIC)
                .binding("native", TOPIC)
                .with(
                        BY_KEY,
                        "stream.default-binder=kafka",
                        "kafka.binder.brokers=" + KAFKA.address(),
                        "stream.bindings.native.producer.use-native-encoding=true",
                        "kafka.bindings.native.producer.configuration.value.serializer="
                                + ToStringSerializer.class.getName(),
                        "scs-outbox.kafka.late-serializers=" + ToStringSerializer.class.getName(),
                        "scs-outbox.publishing.scheduler.fixed-rate=50",
                        "scs-outbox.publishing.archive.enabled=true",
                        "scs-outbox.publishing.archive.json-payload-enabled=true",
                        "scs-outbox.inbox.enabled=true",
                        "scs-outbox.inbox.retention=36500d");
        store.configure(app);
        return app;
    }

    static Stream<Arguments> releases() throws IOException {
        try (Stream<Path> releases = Files.list(RELEASES)) {
            return releases.toList().stream()
                    .flatMap(release -> Stream.of("POSTGRESQL", "MARIADB", "MYSQL", "H2", "MONGODB")
                            .map(store -> Arguments.of(release, store)));
        }
    }

    @ParameterizedTest
    @MethodSource("releases")
    void opensWhatAReleaseStored(Path release, String kind) throws IOException {
        Store store = Store.on(kind);
        Dumps.load(release, store);
        KAFKA.ensureTopic(TOPIC, 1);
        TopicReader reader = closing(new TopicReader(KAFKA, TOPIC));
        reader.readNew(earlier -> {});

        App app = application(store).start();
        OutboxOperations operations = app.bean(OutboxOperations.class);
        assertThat(operations.status().destinations())
                .singleElement()
                .satisfies(destination -> assertThat(destination.paused()).isTrue());
        assertThat(operations.held(ListRequest.FIRST))
                .extracting(HeldMessage::reason, HeldMessage::attempts)
                .containsExactly(tuple("refused", 1));
        assertThat(operations.deadLetters(ListRequest.FIRST))
                .extracting(DeadLetter::reason)
                .containsExactly("too large");
        assertThat(app.bean(Inbox.class).once("stock", "seen", () -> {})).isFalse();

        assertThat(Stream.of("a", "b", "c").map(key -> operations.erase(MessageKey.of(TOPIC, key), true)))
                .containsExactly(new Erasure(1, 0, 0), new Erasure(0, 1, 0), new Erasure(0, 0, 3));
        assertThat(operations.requeueAll(TOPIC)).isOne();
        assertThat(operations
                        .replay(new Replay(
                                TOPIC, Instant.EPOCH, Instant.parse("9000-01-01T00:00:00Z"), false, null, false))
                        .replayed())
                .isOne();
        operations.retryAll(TOPIC);
        operations.resume(TOPIC);
        await().until(() -> store.pending() == 0);

        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
        reader.readNew(records::add);
        assertThat(records.stream().map(record -> record.value() == null ? "tombstone" : value(record)))
                .containsExactly(
                        "held",
                        "behind it",
                        "typed",
                        "tombstone",
                        "[java, 1]",
                        "[json, 1]",
                        SHIPMENT.toString(),
                        "dead",
                        "archived");
        assertThat(Stream.of("long", "uuid", "date", "scs-outbox-types").map(name -> header(records.get(2), name)))
                .containsExactly("7", '"' + new UUID(1, 2).toString() + '"', "\"2030-01-02\"", "forged");
        assertThat(header(records.get(2), "spring_json_header_types"))
                .contains("java.lang.Long", "java.util.UUID", "java.time.LocalDate");
        assertThat(records.get(3).key()).containsExactly(0, -1);
        assertThat(operations.erase(MessageKey.of(TOPIC, "a"), false).archived())
                .isOne();

        if (!release.endsWith("0.1")) {
            Timetable timetable = app.bean(Outboxes.class).current().timetable().orElseThrow();
            assertThat(timetable.read(false))
                    .extracting(Captured::appointment)
                    .containsExactly(new Appointment(DUE, "reminder"));
            timetable.moveDue(DUE);
            await().until(() -> store.pending() == 0);
            reader.readNew(records::add);
            assertThat(value(records.get(9))).isEqualTo("scheduled");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @EnabledIfSystemProperty(
            named = "tests.release",
            matches = ".+",
            disabledReason = "It writes the files of a new release")
    void writeThisRelease(boolean mongo) throws IOException {
        Store store = mongo ? MongoStore.create() : store();
        KAFKA.ensureTopic(TOPIC, 1);
        KAFKA.configureTopic(TOPIC, "max.message.bytes", "500");
        try (App app = application(store)
                .with("scs-outbox.publishing.retry.initial-delay=1h", "scs-outbox.publishing.retry.max-delay=1h")
                .start()) {
            OutboxOperations operations = app.bean(OutboxOperations.class);
            app.bean(Inbox.class).once("stock", "seen", () -> {});
            app.commit("raw", keyed("a", "archived"), keyed("b", "dead" + " ".repeat(500)));
            await().until(() -> store.holds() == 1 && store.pending() == 1);
            operations.park(store.ids().get(0), "too large");
            await().until(() -> store.holds() == 0);
            app.commit("raw", keyed("c", "held" + " ".repeat(500)), keyed("c", "behind it"));
            await().until(() -> store.holds() == 1);
            operations.pause(TOPIC);
        }
        application(store)
                .captureOnly()
                .using(Technology.METRICS)
                .using(Technology.TRACING)
                .start()
                .commit(
                        "raw",
                        MessageBuilder.fromMessage(keyed("c", "typed"))
                                .copyHeaders(Map.of(
                                        "long",
                                        7L,
                                        "uuid",
                                        new UUID(1, 2),
                                        "date",
                                        LocalDate.of(2030, 1, 2),
                                        "scs-outbox-types",
                                        "forged"))
                                .build(),
                        MessageBuilder.withPayload(KafkaNull.INSTANCE)
                                .setHeader(KafkaHeaders.KEY, new byte[] {0, -1})
                                .build());
        for (String engine : List.of("java", "json", "avro")) {
            application(store)
                    .captureOnly()
                    .with("scs-outbox.serialization.engine=" + engine)
                    .start()
                    .commit("native", engine.equals("avro") ? SHIPMENT : new ArrayList<>(List.of(engine, 1L)));
        }
        application(store).captureOnly().start().commit("raw", ScheduleSuite.later("scheduled", DUE, "reminder"));
        assertThat(store.pending()).isEqualTo(7);
        Dumps.write(RELEASES.resolve(System.getProperty("tests.release")), store);
    }
}
