package dev.scsoutbox.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.example.shipping.Address;
import com.example.shipping.Shipment;
import com.example.shipping.Speed;
import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.operations.HeldMessage;
import dev.scsoutbox.operations.ListRequest;
import dev.scsoutbox.operations.OutboxOperations;
import dev.scsoutbox.serialization.AvroSerialization;
import dev.scsoutbox.serialization.SerializationEngine;
import java.io.IOException;
import java.io.Serializable;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.kafka.support.serializer.ToStringSerializer;
import org.springframework.messaging.support.MessageBuilder;

/** Payloads that reach the outbox as objects, under each engine. */
class SerializationTests extends EndToEnd {

    private static final String ENGINE = "scs-outbox.serialization.engine=";
    private static final String NATIVE = "stream.default.producer.use-native-encoding=true";
    private static final String PRODUCER = "kafka.binder.producer-properties.";

    record Order(int number, List<Object> lines) implements Serializable {}

    static Shipment shipment(int number) {
        return new Shipment(
                number,
                Instant.ofEpochMilli(1_800_000_000_123L),
                new BigDecimal("12.30"),
                Speed.FAST,
                new Address("Vigo"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"java", "json", " Avro "})
    void nativeAvroWaitsForItsRegistryAndEqualsADirectSend(String engine, CapturedOutput log) throws IOException {
        SchemaRegistry registry = closing(new SchemaRegistry());
        String direct = newTopic();
        App app = app().binding("direct", direct)
                .with(
                        ENGINE + engine,
                        NATIVE,
                        "scs-outbox.bindings.exclusions=direct",
                        PRODUCER + "key.serializer=" + SchemaRegistry.AvroSerializer.class.getName(),
                        PRODUCER + "value.serializer=" + SchemaRegistry.AvroSerializer.class.getName(),
                        PRODUCER + "schema.registry.url=" + registry.url())
                .start();
        Schema schema = SchemaBuilder.record("a.b.Generic")
                .fields()
                .requiredString("text")
                .optionalLong("count")
                .endRecord();
        Object generic = new GenericRecordBuilder(schema)
                .set("text", "hunter2")
                .set("count", 3L)
                .build();
        Object[] messages = {
            shipment(1),
            generic,
            MessageBuilder.withPayload(shipment(2))
                    .setHeader(KafkaHeaders.KEY, new Address("key"))
                    .build()
        };

        app.commit("out", messages);
        await().until(() -> log.getAll().contains("is unreachable, on attempt 2"));
        assertThat(store().pending()).isEqualTo(3);
        registry.start();
        awaitPending(0);

        app.commit("direct", messages);
        await().until(() -> records(direct).size() == 3);
        assertThat(records(topic))
                .extracting(ConsumerRecord::value)
                .containsExactlyElementsOf(
                        records(direct).stream().map(ConsumerRecord::value).toList());
        assertThat(records(topic).get(2).key()).isEqualTo(records(direct).get(2).key());
        assertThat(log).contains("A serializer failed").doesNotContain("hunter2", "Vigo", "is refused");
    }

    @Test
    void aRegistrysRefusalBlamesTheMessageAndItsFailureDoesNot(CapturedOutput log) throws IOException {
        SchemaRegistry registry = closing(new SchemaRegistry());
        registry.answerWith(500);
        registry.start();
        App app = app().with(
                        NATIVE,
                        PRODUCER + "value.serializer=" + SchemaRegistry.AvroSerializer.class.getName(),
                        PRODUCER + "schema.registry.url=" + registry.url())
                .start();
        app.commit("out", shipment(1));

        for (int status : new int[] {404, 401, 409, 429, 422, 503}) {
            registry.answerWith(status);
            await().untilAsserted(() -> assertThat(
                            app.bean(OutboxOperations.class).held(ListRequest.FIRST))
                    .as("after %d", status)
                    .extracting(HeldMessage::reason)
                    .containsExactly(Set.of(404, 409, 422).contains(status) ? "refused" : "unreachable"));
        }
        registry.answerWith(200);

        assertThat(drained(topic)).hasSize(1);
        assertThat(log).doesNotContain("hunter2");
    }

    @Test
    void anAvroRecordIsReadIntoALaterVersionOfItsClass() {
        SerializationEngine engine = new AvroSerialization();
        Schema earlier = SchemaBuilder.record(Address.class.getName())
                .fields()
                .requiredInt("dropped")
                .requiredString("city")
                .endRecord();
        byte[] stored = engine.serialize(new GenericRecordBuilder(earlier)
                .set("dropped", 1)
                .set("city", "Vigo")
                .build());
        // The first byte says that the record was a specific one.
        stored[0] = 1;
        assertThat(engine.deserialize(stored)).isEqualTo(new Address("Vigo"));
    }

    @Test
    void rowsOfEveryEngineDrainAfterASwitch() {
        App.Builder builder = app().with(NATIVE, PRODUCER + "value.serializer=" + ToStringSerializer.class.getName());
        List<Object> sent = new ArrayList<>();
        for (String engine : List.of("java", "json", "avro")) {
            List<Object> messages = List.of(
                    new Order(sent.size(), List.of(1L, new BigDecimal("1.10"), LocalDate.EPOCH)),
                    shipment(sent.size()));
            sent.addAll(messages);
            try (App app = builder.with(ENGINE + engine).captureOnly().start()) {
                app.commitAll("out", messages);
            }
        }
        assertThat(store().ids())
                .map(id -> store().headers(id).replaceAll(".*serialization\\.(\\w+)Serialization.*", "$1"))
                .containsExactly("Java", "Java", "Json", "Java", "Java", "Avro");

        builder.with(ENGINE + "json", "scs-outbox.publishing.enabled=true").start();
        assertThat(drained(topic)).isEqualTo(sent.stream().map(Object::toString).toList());
    }

    @Test
    void aStoredPayloadOfAnUntrustedClassIsHeld(@TempDir Path directory, CapturedOutput log) {
        App.Builder builder = app().with(
                        NATIVE, ENGINE + "json", PRODUCER + "value.serializer=" + ToStringSerializer.class.getName());
        builder.captureOnly().start().commit("out", new Order(1, List.of()));
        Path file = directory.resolve("opened");
        store().setPayload(store().ids().get(0), ("[\"java.util.Formatter\",\"" + file + "\"]").getBytes(UTF_8));

        builder.with("scs-outbox.publishing.enabled=true").start();
        await().until(() -> log.getAll().contains("java.util.Formatter is not trusted"));
        assertThat(file).doesNotExist();
        assertThat(store().pending()).isOne();
    }
}
