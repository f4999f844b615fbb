package dev.scsoutbox.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.example.shipping.Address;
import com.example.shipping.Shipment;
import com.example.shipping.Speed;
import com.google.protobuf.MessageLite;
import com.google.protobuf.StringValue;
import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.internal.codec.MessageCodec;
import dev.scsoutbox.operations.HeldMessage;
import dev.scsoutbox.operations.ListRequest;
import dev.scsoutbox.operations.OutboxOperations;
import dev.scsoutbox.publish.GroupingKey;
import dev.scsoutbox.publish.GroupingKeyGenerator;
import dev.scsoutbox.publish.OutboxMessagePublisherInterceptor;
import dev.scsoutbox.serialization.AvroSerialization;
import dev.scsoutbox.serialization.SerializationEngine;
import io.cloudevents.core.builder.CloudEventBuilder;
import io.cloudevents.kafka.CloudEventSerializer;
import java.io.IOException;
import java.io.Serializable;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.serialization.Serializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.kafka.support.serializer.JacksonJsonSerializer;
import org.springframework.kafka.support.serializer.ToStringSerializer;
import org.springframework.messaging.support.MessageBuilder;

/** Payloads that reach the outbox as objects, under each engine. */
class SerializationTests extends EndToEnd {

    private static final String ENGINE = "scs-outbox.serialization.engine=";
    private static final String NATIVE = "stream.default.producer.use-native-encoding=true";
    private static final String LATE = "scs-outbox.kafka.late-serializers=" + ToStringSerializer.class.getName();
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
        App.Builder builder =
                app().with(NATIVE, LATE, PRODUCER + "value.serializer=" + ToStringSerializer.class.getName());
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
        MessageCodec codec = builder.start().bean(MessageCodec.class);
        assertThat(store().ids())
                .map(id -> codec.decode(topic, store().headers(id), new byte[0])
                        .engine()
                        .replaceAll(".*serialization\\.(\\w+)Serialization.*", "$1"))
                .containsExactly("Java", "Avro", "Json", "Java", "Java", "Avro");

        builder.with(ENGINE + "json", "scs-outbox.publishing.enabled=true").start();
        assertThat(drained(topic)).isEqualTo(sent.stream().map(Object::toString).toList());
    }

    @Test
    void aStoredPayloadOfAnUntrustedClassIsHeld(@TempDir Path directory, CapturedOutput log) {
        App.Builder builder = app().with(
                        NATIVE,
                        LATE,
                        ENGINE + "json",
                        PRODUCER + "value.serializer=" + ToStringSerializer.class.getName());
        builder.captureOnly().start().commit("out", new Order(1, List.of()));
        Path file = directory.resolve("opened");
        store().setPayload(store().ids().get(0), ("[\"java.util.Formatter\",\"" + file + "\"]").getBytes(UTF_8));

        builder.with("scs-outbox.publishing.enabled=true").start();
        await().until(() -> log.getAll().contains("java.util.Formatter is not trusted"));
        assertThat(file).doesNotExist();
        assertThat(store().pending()).isOne();
    }

    record Plain(String name, List<Integer> counts) {}

    /** Writes a message's own bytes, as Protobuf's serializers do. */
    public static class ProtobufSerializer implements Serializer<MessageLite> {
        @Override
        public byte[] serialize(String topic, MessageLite message) {
            return message.toByteArray();
        }
    }

    /** With a registry in the binder's settings, Protobuf's serializer is left to the relay. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void protobufPlainRecordsAndCloudEventsWorkTogetherWithNoSetting(boolean withARegistry) {
        Map<Class<?>, Object> payloads = Map.of(
                ProtobufSerializer.class,
                StringValue.of("text"),
                JacksonJsonSerializer.class,
                new Plain("p", List.of(1)),
                FailureTests.Jackson2Serializer.class,
                new Plain("q", List.of(2)),
                CloudEventSerializer.class,
                CloudEventBuilder.v1()
                        .withId("1")
                        .withType("t")
                        .withSource(URI.create("urn:s"))
                        .withData("text/plain", new byte[] {'d'})
                        .build());
        Map<Boolean, List<List<String>>> seen = new HashMap<>();

        for (boolean direct : List.of(true, false)) {
            App.Builder builder = appWithDefaults().with(NATIVE, direct ? "scs-outbox.enabled=false" : "unused=");
            if (withARegistry) {
                builder.with(PRODUCER + "schema.registry.url=mock://unused");
            }
            Function<Class<?>, String> name =
                    serializer -> topic + direct + serializer.getSimpleName().toLowerCase(Locale.ROOT);
            payloads.keySet()
                    .forEach(serializer -> builder.with("kafka.bindings." + name.apply(serializer)
                            + ".producer.configuration.value.serializer=" + serializer.getName()));
            try (App app = builder.start()) {
                payloads.forEach((serializer, payload) -> app.commit(
                        name.apply(serializer),
                        MessageBuilder.withPayload(payload)
                                .setHeader("scope", Thread.State.NEW)
                                .build()));
                await().until(() -> payloads.keySet().stream()
                        .allMatch(serializer -> records(name.apply(serializer)).size() == 1));
            }
            seen.put(
                    direct,
                    payloads.keySet().stream()
                            .map(serializer -> TransparencyTests.describe(records(name.apply(serializer)), false))
                            .toList());
        }

        assertThat(seen.get(false)).isEqualTo(seen.get(true));
    }

    @Test
    void thoseWhoHearOfAMessageGetItsObjectAndTypedHeaders() {
        List<OutboxMessage> heard = new CopyOnWriteArrayList<>();
        App app = app().with(
                        NATIVE,
                        PRODUCER + "value.serializer=" + JacksonJsonSerializer.class.getName(),
                        "kafka.bindings.out.producer.header-patterns=!dropped,*",
                        "scs-outbox.publishing.grouping-strategy=CUSTOM_GROUPING_KEY")
                .bean(
                        "generator",
                        GroupingKeyGenerator.class,
                        values -> GroupingKey.of(
                                ((Speed) values.getMessageHeaders().get("dropped")).name()))
                .with("scs-outbox.serialization.trusted-packages=" + Speed.class.getPackageName())
                .bean("audit", OutboxMessagePublisherInterceptor.class, heard::add)
                .start();

        app.commit(
                "out",
                MessageBuilder.withPayload(new Plain("p", List.of(1)))
                        .setHeader("dropped", Speed.FAST)
                        .setHeader("text", "t")
                        .build());

        assertThat(drained(topic)).containsExactly("{\"name\":\"p\",\"counts\":[1]}");
        assertThat(heard.get(0).getPayload()).isEqualTo(new Plain("p", List.of(1)));
        assertThat(heard.get(0).getHeaders())
                .containsEntry("dropped", Speed.FAST)
                .containsEntry("text", "t");
    }
}
