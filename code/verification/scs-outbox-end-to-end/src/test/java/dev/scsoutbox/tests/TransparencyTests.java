package dev.scsoutbox.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.servers.Slot;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.header.Header;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;
import org.springframework.cloud.stream.config.ProducerMessageHandlerCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.integration.channel.QueueChannel;
import org.springframework.integration.expression.FunctionExpression;
import org.springframework.integration.kafka.outbound.KafkaProducerMessageHandler;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.support.JsonKafkaHeaderMapper;
import org.springframework.kafka.support.KafkaHeaderMapper;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.kafka.support.KafkaNull;
import org.springframework.kafka.support.ProducerListener;
import org.springframework.kafka.support.serializer.ToStringSerializer;
import org.springframework.messaging.Message;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.util.DigestUtils;
import org.springframework.util.MimeType;
import tools.jackson.databind.json.JsonMapper;

/**
 * Sends the same messages directly and through the outbox, and compares the records. The outbox's are published by
 * an application whose bindings have other settings, drawn at random.
 */
class TransparencyTests extends EndToEnd {

    private static final String SERIALIZERS = "org.apache.kafka.common.serialization.";
    private static final String KEY_SERIALIZER = "kafka:configuration.key.serializer=" + SERIALIZERS;
    private static final String NATIVE = "use-native-encoding=true";
    private static final String NATIVE_VALUES =
            "kafka:configuration.value.serializer=" + ToStringSerializer.class.getName();

    /** Has the relay report each outcome through the binder's handler. */
    private static final String ERROR_CHANNEL = "error-channel-enabled=true";

    public record Purchase(String id, int amount) implements Serializable {}

    /** A binding's producer properties, those of Kafka's after {@code kafka:}, and what is sent to it. */
    record Case(List<String> settings, List<?> messages) {

        boolean suitsCdc() {
            return !settings.contains(ERROR_CHANNEL);
        }

        Case and(String setting) {
            return new Case(Stream.concat(settings.stream(), Stream.of(setting)).toList(), messages);
        }
    }

    /** What publishes the outbox's records. */
    enum Mode {
        RELAY,
        CDC
    }

    @ParameterizedTest
    @EnumSource
    void namedCasesEqualDirectSends(Mode mode) {
        UUID id = UUID.fromString("7d264d5a-c776-15c2-92ec-60cbc63480f8");
        List<Purchase> purchases =
                IntStream.range(0, 12).mapToObj(i -> new Purchase("p" + i, i)).toList();
        MessageBuilder<?> typed = text("typed");
        headerValues(new Random(1))
                .forEach(value ->
                        typed.setHeader("h-" + value.getClass().getSimpleName().replace("[]", "s"), value));
        Message<?> two = text("x").setHeader("keep", "1").setHeader("drop", 2L).build();
        List<Case> cases = List.of(
                of(
                        List.of(),
                        keyed("key", "bytes"),
                        "text",
                        purchases.get(0),
                        typed.build(),
                        new byte[0],
                        new byte[900_000],
                        MessageBuilder.withPayload(KafkaNull.INSTANCE)
                                .setHeader(KafkaHeaders.KEY, new byte[] {0, -1})
                                .build(),
                        text("placed")
                                .setHeader(KafkaHeaders.PARTITION, 3)
                                .setHeader(KafkaHeaders.TIMESTAMP, 1_700_000_000_000L)
                                .build(),
                        text("forged")
                                .setHeader("scs-outbox-serialization-engine", "a.B")
                                .setHeader("scs-outbox-types", "{}")
                                .setHeader("scs-outbox-tombstone", true)
                                .setHeader("scs-outbox-binder", "other")
                                .setHeader("scs-outbox-header-x", 1L)
                                .build()),
                of(
                        List.of(KEY_SERIALIZER + "LongSerializer"),
                        text("long").setHeader(KafkaHeaders.KEY, 7L).build()),
                of(
                        List.of(KEY_SERIALIZER + "UUIDSerializer"),
                        text("uuid").setHeader(KafkaHeaders.KEY, id).build()),
                of(
                        List.of(KEY_SERIALIZER + "StringSerializer", "kafka:message-key-expression=headers['keep']"),
                        two,
                        text("overridden")
                                .setHeader(KafkaHeaders.KEY, "ignored")
                                .build()),
                of(List.of("kafka:message-key-expression=payload"), "a", "b"),
                new Case(
                        List.of(
                                NATIVE,
                                NATIVE_VALUES,
                                KEY_SERIALIZER + "StringSerializer",
                                "kafka:message-key-expression=payload.id"),
                        purchases),
                new Case(List.of("partition-key-expression=payload.id", "partition-count=2"), purchases),
                new Case(
                        List.of(NATIVE, NATIVE_VALUES, "partition-key-expression=payload.id", "partition-count=2"),
                        purchases),
                new Case(
                        List.of("partition-key-expression=payload.amount", "partition-selector-expression=#root + 1"),
                        purchases),
                of(List.of("kafka:header-patterns=keep"), two),
                of(List.of("kafka:header-patterns=!drop,*"), two),
                of(List.of("header-mode=none"), two),
                of(List.of("header-mode=embeddedHeaders"), two));

        compare(
                mode,
                Stream.concat(cases.stream(), cases.stream().map(each -> each.and(ERROR_CHANNEL)))
                        .toList(),
                app -> {});
    }

    @ParameterizedTest
    @EnumSource
    void aCustomHeaderMapperAndDeclaredOutputsEqualDirectSends(Mode mode) {
        Message<?> message = text("x")
                .setHeader("n", 5L)
                .setHeader("list", new ArrayList<>(List.of("a", "b")))
                .build();
        List<Purchase> purchases =
                IntStream.range(0, 8).mapToObj(i -> new Purchase("p" + i, i)).toList();
        compare(
                mode,
                List.of(
                        of(List.of(), message),
                        of(mode == Mode.CDC ? List.of() : List.of(ERROR_CHANNEL), message),
                        new Case(List.of(NATIVE, NATIVE_VALUES, "partition-key-expression=payload.id"), purchases),
                        new Case(List.of("partition-key-expression=payload.id"), purchases)),
                app -> app.with("stream.output-bindings=b0;b2;b3")
                        .bean("kafkaBinderHeaderMapper", KafkaHeaderMapper.class, new JsonKafkaHeaderMapper("*")));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theTopicHeaderChoosesTheDestination(boolean withAnErrorChannel) {
        String chosen = newTopic();
        App.Builder builder = app().with(
                        "kafka.bindings.out.producer.use-topic-header=true",
                        "stream.bindings.out.producer.error-channel-enabled=" + withAnErrorChannel);
        App app = builder.start();
        app.commit(
                "out",
                text("chosen")
                        .setHeader(KafkaHeaders.TOPIC, chosen)
                        .setHeader("scs-outbox-destination", "inherited")
                        .build(),
                "default");

        assertThat(drained(chosen)).containsExactly("chosen");
        assertThat(values(topic)).containsExactly("default");
        assertThat(records(chosen).get(0).headers().headers("scs-outbox-destination"))
                .singleElement()
                .satisfies(header -> assertThat(header.value()).asString(UTF_8).isEqualTo(chosen));
    }

    @Test
    void anUndeclaredPartitionedDestinationUsesTheTopicsOwnCountFromItsFirstSend() {
        Map<String, List<String>> seen = new HashMap<>();
        for (String enabled : List.of("false", "true")) {
            String destination = newTopic();
            KAFKA.createTopic(destination, 5, Map.of());
            App app = appWithDefaults()
                    .with(
                            "scs-outbox.enabled=" + enabled,
                            "scs-outbox.publishing.after-commit=true",
                            "stream.default.producer.partition-key-expression=payload.amount")
                    .start();
            app.commitAll(
                    destination,
                    IntStream.range(0, 10)
                            .mapToObj(i -> new Purchase("p", i + 3))
                            .toList());
            await().until(() -> records(destination).size() == 10);
            seen.put(
                    enabled,
                    records(destination).stream()
                            .map(record -> record.partition() + value(record))
                            .sorted()
                            .toList());
        }
        assertThat(seen.get("true")).isEqualTo(seen.get("false")).anyMatch(text -> text.startsWith("4"));
    }

    static Stream<Arguments> seeds() {
        return LongStream.range(0, ALL ? 40 : 3).mapToObj(seed -> Arguments.of(seed, Mode.values()[(int) seed % 2]));
    }

    @ParameterizedTest(name = "seed {0}, {1}")
    @MethodSource("seeds")
    void randomMessagesOnRandomBindingsEqualDirectSends(long seed, Mode mode) {
        Random random = new Random(seed);
        compare(mode, Stream.generate(() -> randomCase(random)).limit(16).toList(), app -> {});
    }

    @ParameterizedTest(name = "seed {0}, {1}")
    @MethodSource("seeds")
    @SuppressWarnings("unchecked")
    void randomRecordsOfTheTemplateEqualDirectSends(long seed, Mode mode) {
        Slot slot = Slot.in(((SqlStore) store()).database());
        App app = app().with(
                        "spring.kafka.bootstrap-servers=" + KAFKA.address(),
                        "spring.kafka.producer.key-serializer=" + SERIALIZERS + (seed % 3 == 0 ? "Long" : "String")
                                + "Serializer",
                        "spring.kafka.producer.value-serializer=org.springframework.kafka.support.serializer.JacksonJsonSerializer",
                        "scs-outbox.cdc.enabled=" + (mode == Mode.CDC),
                        "scs-outbox.cdc.slot-name=" + slot.name())
                .start();
        for (String bean : List.of("kafkaTemplate", "outboxKafkaTemplate")) {
            KAFKA.createTopic(topic + bean, 4, Map.of("retention.ms", "-1"));
            KafkaTemplate<Object, Object> template = app.context().getBean(bean, KafkaTemplate.class);
            Random random = new Random(seed);
            app.inTransaction(() -> IntStream.range(0, 200).forEach(i -> {
                ProducerRecord<Object, Object> record = new ProducerRecord<>(
                        topic + bean,
                        random.nextInt(5) == 0 ? random.nextInt(4) : null,
                        random.nextInt(5) == 0 ? 1_600_000_000_000L + i : null,
                        random.nextInt(4) == 0 ? null : seed % 3 == 0 ? (Object) random.nextLong() : randomText(random),
                        random.nextInt(9) == 0
                                ? null
                                : pick(
                                        random,
                                        List.of(
                                                randomText(random),
                                                new Purchase(randomText(random), i),
                                                randomBytes(random))));
                for (int header = random.nextInt(5); header > 0; header--) {
                    record.headers()
                            .add(
                                    pick(
                                            random,
                                            List.of(
                                                    "id",
                                                    "timestamp",
                                                    "twice",
                                                    "scs-outbox-types",
                                                    randomText(random))),
                                    random.nextInt(6) == 0 ? null : randomBytes(random));
                }
                template.send(record).join();
            }));
        }
        if (mode == Mode.CDC) {
            closing(Connector.create(slot));
        }

        awaitPending(0);
        assertThat(describe(records(topic + "outboxKafkaTemplate"), false))
                .hasSize(200)
                .isEqualTo(describe(records(topic + "kafkaTemplate"), false));
    }

    private static Case randomCase(Random random) {
        List<String> settings = new ArrayList<>();
        boolean nativeEncoding = random.nextInt(4) == 0;
        if (nativeEncoding) {
            settings.addAll(List.of(NATIVE, NATIVE_VALUES));
        }
        String keyType = pick(random, List.of("ByteArray", "String", "Long", "UUID", "Integer"));
        settings.add(KEY_SERIALIZER + keyType + "Serializer");
        settings.add(pick(random, List.of("", "", "kafka:message-key-expression=headers['business']")));
        settings.add(pick(random, List.of("", "", "partition-key-expression=headers.partitionKey")));
        settings.add(
                pick(random, List.of("", "", "kafka:header-patterns=h1*,contentType", "kafka:header-patterns=!h2*,*")));
        settings.add(pick(random, List.of("", "", "", "header-mode=none", "header-mode=headers")));
        settings.add(pick(random, List.of("", "", "", ERROR_CHANNEL)));
        settings.add(pick(random, List.of("", "kafka:compression-type=lz4")));
        settings.removeIf(String::isEmpty);

        List<Message<?>> messages = new ArrayList<>();
        for (int i = 0; i < 25; i++) {
            Object payload = pick(
                    random,
                    List.of(
                            randomText(random),
                            new Purchase(randomText(random), i),
                            nativeEncoding ? random.nextLong() : randomBytes(random)));
            MessageBuilder<Object> message =
                    MessageBuilder.withPayload(payload).setHeader("partitionKey", random.nextInt(50));
            for (String header : List.of(KafkaHeaders.KEY, "business")) {
                if (random.nextInt(4) > 0) {
                    message.setHeader(
                            header,
                            switch (keyType) {
                                case "ByteArray" -> randomBytes(random);
                                case "String" -> randomText(random);
                                case "Long" -> Long.valueOf(random.nextInt(3));
                                case "Integer" -> Integer.valueOf(random.nextInt());
                                default -> new UUID(random.nextLong(), random.nextLong());
                            });
                }
            }
            if (random.nextInt(5) == 0) {
                message.setHeader(KafkaHeaders.PARTITION, random.nextInt(4));
            }
            if (random.nextInt(5) == 0) {
                message.setHeader(KafkaHeaders.TIMESTAMP, 1_600_000_000_000L + random.nextInt(1_000_000));
            }
            for (int header = random.nextInt(6); header > 0; header--) {
                message.setHeader("h" + random.nextInt(3) + randomText(random), pick(random, headerValues(random)));
            }
            messages.add(message.build());
        }
        return new Case(settings, messages);
    }

    private static List<Object> headerValues(Random random) {
        return List.of(
                randomText(random),
                randomBytes(random),
                random.nextInt(),
                (long) random.nextInt(9),
                (short) 3,
                (byte) -1,
                'c',
                random.nextBoolean(),
                random.nextDouble(),
                random.nextFloat(),
                new BigDecimal("1.50"),
                BigInteger.TEN,
                new UUID(random.nextLong(), random.nextLong()),
                Instant.ofEpochSecond(random.nextInt(), 5),
                LocalDate.of(2030, 1, 2),
                OffsetDateTime.parse("2030-01-02T03:04:05+06:00"),
                URI.create("urn:a"),
                MimeType.valueOf("text/plain;charset=UTF-8"),
                DayOfWeek.MONDAY,
                new ArrayList<>(List.of(1L, "two")),
                new TreeMap<>(Map.of("a", 1)),
                new Purchase("in a header", 1));
    }

    private static String randomText(Random random) {
        return Stream.generate(
                        () -> pick(random, List.of("a", "Z", "é", "😀", "\"", "\\", "\0", "\n", " ", "'", "$", ".")))
                .limit(random.nextInt(8))
                .collect(Collectors.joining("", "t", ""));
    }

    private static byte[] randomBytes(Random random) {
        byte[] bytes = new byte[random.nextInt(40)];
        random.nextBytes(bytes);
        return bytes;
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static MessageBuilder<byte[]> text(String payload) {
        return MessageBuilder.withPayload(payload.getBytes(UTF_8));
    }

    private static Case of(List<String> settings, Object... messages) {
        return new Case(settings, List.of(messages));
    }

    private static void configure(App.Builder app, int number, String destination, Case settings) {
        app.binding("b" + number, destination);
        for (String setting : settings.settings()) {
            boolean kafka = setting.startsWith("kafka:");
            app.with((kafka ? "kafka" : "stream") + ".bindings.b" + number + ".producer."
                    + setting.substring(kafka ? 6 : 0));
        }
    }

    private void compare(Mode mode, List<Case> all, java.util.function.Consumer<App.Builder> customizer) {
        List<Case> cases = all.stream()
                .filter(each -> mode == Mode.RELAY || each.suitsCdc())
                .toList();
        Slot slot = Slot.in(((SqlStore) store()).database());
        Function<String, App.Builder> apps = side -> {
            // Directly, a binding that Stream evicts from its cache would lose its settings.
            App.Builder app = app().with("stream.dynamic-destination-cache-size=" + (side.equals("direct") ? 100 : 10));
            for (int i = 0; !side.equals("publisher") && i < cases.size(); i++) {
                configure(app, i, topic + side + i, cases.get(i));
            }
            customizer.accept(app);
            return app.with("scs-outbox.cdc.enabled=" + (mode == Mode.CDC), "scs-outbox.cdc.slot-name=" + slot.name());
        };
        // Under CDC everything is sent twice: once for the connector's snapshot, and once for its stream.
        int rounds = mode == Mode.CDC ? 2 : 1;
        java.util.function.Consumer<App> sendAll = app -> IntStream.range(0, cases.size())
                .forEach(i -> app.commitAll("b" + i, cases.get(i).messages()));
        for (String side : List.of("direct", "outbox")) {
            IntStream.range(0, cases.size())
                    .forEach(i -> KAFKA.createTopic(topic + side + i, 4, Map.of("retention.ms", "-1")));
            try (App app = apps.apply(side)
                    .captureOnly()
                    .with("scs-outbox.enabled=" + side.equals("outbox"))
                    .start()) {
                IntStream.range(0, side.equals("direct") ? rounds : 1).forEach(round -> sendAll.accept(app));
            }
        }
        assertThat(store().pending())
                .isEqualTo(
                        cases.stream().mapToInt(each -> each.messages().size()).sum());
        App.Builder publishing = apps.apply(mode == Mode.CDC ? "outbox" : "publisher");
        Random random = new Random(cases.stream().map(Case::settings).toList().hashCode());
        for (int i = 0; mode == Mode.RELAY && i < cases.size(); i++) {
            // One in four is a binding that the publisher doesn't have at all.
            if (random.nextInt(4) > 0) {
                configure(publishing, i, topic + "outbox" + i, randomCase(random));
            }
        }
        App publisher = publishing.start();
        if (mode == Mode.CDC) {
            closing(Connector.create(slot));
            slot.awaitStreaming(true);
            sendAll.accept(publisher);
        }
        awaitPending(0);

        for (int i = 0; i < cases.size(); i++) {
            Case each = cases.get(i);
            boolean partitioned = each.settings().stream().anyMatch(setting -> setting.startsWith("partition-key"));
            List<ConsumerRecord<byte[], byte[]>> relayed = records(topic + "outbox" + i);
            for (ConsumerRecord<byte[], byte[]> record : relayed) {
                assertThat(header(record, "scs-outbox-destination")).isEqualTo(record.topic());
                assertThat(header(record, "scs-outbox-id")).hasSize(36);
            }
            assertThat(describe(relayed, partitioned))
                    .as("a binding with %s", each.settings())
                    .hasSize(rounds * each.messages().size())
                    .isEqualTo(describe(records(topic + "direct" + i), partitioned));
        }
    }

    /** Leaves out what the client chooses anew each time: a keyless record's partition, and a default timestamp. */
    static List<String> describe(List<ConsumerRecord<byte[], byte[]>> records, boolean partitioned) {
        return records.stream()
                .map(record -> {
                    boolean timed = record.timestamp() <= 1_700_000_000_000L;
                    boolean placed = partitioned || record.key() != null || record.timestamp() == 1_700_000_000_000L;
                    return "partition=%s time=%s key=%s value=%s headers=%s"
                            .formatted(
                                    placed ? record.partition() : "any",
                                    timed ? record.timestamp() : "now",
                                    show(record.key()),
                                    show(record.value()),
                                    Arrays.stream(record.headers().toArray())
                                            .filter(header -> !List.of("scs-outbox-id", "scs-outbox-destination")
                                                    .contains(header.key()))
                                            .map(TransparencyTests::show)
                                            .sorted()
                                            .toList());
                })
                .sorted()
                .toList();
    }

    private static String show(Header header) {
        // The mapper writes this JSON object in the order of a hash map.
        return header.key() + "="
                + (header.key().equals("spring_json_header_types")
                        ? JsonMapper.shared().readValue(header.value(), TreeMap.class)
                        : show(header.value()));
    }

    private static String show(byte[] bytes) {
        if (bytes != null && bytes.length > 1000) {
            return DigestUtils.md5DigestAsHex(bytes);
        }
        return bytes == null ? "null" : "'" + new String(bytes, StandardCharsets.ISO_8859_1) + "'";
    }

    /** Copies the tenant from the caller's thread, and counts the outcomes that it hears of. */
    public static class TenantInterceptor implements ProducerInterceptor<Object, Object> {

        static final AtomicInteger ACKNOWLEDGED = new AtomicInteger();

        @Override
        public ProducerRecord<Object, Object> onSend(ProducerRecord<Object, Object> record) {
            record.headers().add("tenant", String.valueOf(MDC.get("tenant")).getBytes(UTF_8));
            return record;
        }

        @Override
        public void onAcknowledgement(RecordMetadata metadata, Exception error) {
            ACKNOWLEDGED.addAndGet(metadata.hasOffset() ? 1 : 0);
        }

        @Override
        public void configure(Map<String, ?> config) {}

        @Override
        public void close() {}
    }

    /** Needs the key as an object, and the cluster. */
    public static class ByLength implements Partitioner {

        @Override
        public int partition(
                String topic, Object key, byte[] keyBytes, Object value, byte[] valueBytes, Cluster cluster) {
            return ((String) key).length() % cluster.partitionCountForTopic(topic);
        }

        @Override
        public void configure(Map<String, ?> config) {}

        @Override
        public void close() {}
    }

    static class Observing {

        final List<Long> offsets = new CopyOnWriteArrayList<>();

        @Bean
        ProducerMessageHandlerCustomizer<KafkaProducerMessageHandler<?, ?>> byTenant() {
            return (handler, destination) ->
                    handler.setMessageKeyExpression(new FunctionExpression<Message<?>>(message -> MDC.get("tenant")));
        }

        @Bean
        ProducerListener<Object, Object> listener() {
            return new ProducerListener<>() {
                @Override
                public void onSuccess(ProducerRecord<Object, Object> record, RecordMetadata metadata) {
                    offsets.add(metadata.offset());
                }
            };
        }

        @Bean
        QueueChannel sent() {
            return new QueueChannel();
        }
    }

    @Test
    void interceptorsAndCustomizersRunOnceInTheCallerAndObserversHearOfTheOutcome() {
        TenantInterceptor.ACKNOWLEDGED.set(0);
        KAFKA.createTopic(topic, 5, Map.of());
        String producer = "kafka.bindings.out.producer.";
        App app = app().source(Observing.class)
                .with(
                        "spring.cloud.stream.function.autodetect=false",
                        producer + "record-metadata-channel=sent",
                        producer + "configuration.interceptor.classes=" + TenantInterceptor.class.getName(),
                        producer + "configuration.partitioner.class=" + ByLength.class.getName(),
                        producer + "configuration.key.serializer=" + SERIALIZERS + "StringSerializer")
                .start();

        try (var ignored = MDC.putCloseable("tenant", "acme")) {
            app.commit("out", "0");
        }

        awaitPending(0);
        assertThat(records(topic)).singleElement().satisfies(record -> {
            assertThat(record.key()).asString(UTF_8).isEqualTo("acme");
            assertThat(record.partition()).isEqualTo(4);
            assertThat(record.headers().headers("tenant"))
                    .singleElement()
                    .satisfies(
                            header -> assertThat(header.value()).asString(UTF_8).isEqualTo("acme"));
        });
        await().until(() -> app.context().getBean("sent", QueueChannel.class).getQueueSize() == 1);
        assertThat(TenantInterceptor.ACKNOWLEDGED).hasValue(1);
        assertThat(app.bean(Observing.class).offsets).containsExactly(0L);
    }

    @Test
    void aTopicIsCreatedWithItsBindingsSettingsAndAListenerAloneHearsOfTheOutcome() {
        Observing observing = new Observing();
        App app = app().bean("listener", ProducerListener.class, observing.listener())
                .with("kafka.bindings.out.producer.topic.properties.retention.ms=123456789")
                .start();

        app.commit("out", "0");

        assertThat(drained(topic)).containsExactly("0");
        assertThat(KAFKA.setting(topic, "retention.ms")).isEqualTo("123456789");
        assertThat(observing.offsets).containsExactly(0L);
    }

    @Test
    void aBindingWithDynamicPartitionUpdatesLearnsOfNewPartitions() {
        KAFKA.createTopic(topic, 2, Map.of());
        App app = app().with(
                        "stream.bindings.out.producer.partition-key-expression=headers.partitionKey",
                        "stream.bindings.out.producer.dynamic-partition-updates-enabled=true",
                        "kafka.bindings.out.producer.configuration.metadata.max.age.ms=1000")
                .start();
        Runnable send =
                () -> app.commit("out", text("x").setHeader("partitionKey", 3).build());
        send.run();
        awaitPending(0);
        assertThat(records(topic)).extracting(ConsumerRecord::partition).containsExactly(1);

        KAFKA.addPartitions(topic, 4);

        await().pollInterval(Duration.ofMillis(200)).until(() -> {
            send.run();
            return records(topic).stream().anyMatch(record -> record.partition() == 3);
        });
    }
}
