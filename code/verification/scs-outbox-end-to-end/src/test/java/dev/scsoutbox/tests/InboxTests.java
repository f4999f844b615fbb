package dev.scsoutbox.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.Store;
import dev.scsoutbox.inbox.Inbox;
import dev.scsoutbox.internal.test.OpenTransaction;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.context.annotation.Bean;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.integration.channel.interceptor.GlobalChannelInterceptorWrapper;
import org.springframework.kafka.support.Acknowledgment;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.messaging.Message;
import org.springframework.messaging.MessageChannel;
import org.springframework.messaging.support.ChannelInterceptor;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.function.ThrowingSupplier;

/** The inbox, with Kafka, under each kind of transaction. Here the function's effect is its output. */
@ParameterizedClass
@MethodSource("databases")
class InboxTests extends EndToEnd {

    enum Database {
        JDBC,
        JPA,
        JTA,
        MARIADB,
        MONGODB
    }

    /** The function under test, whose behaviour each test sets. */
    static class Stock {

        final List<String> calls = new CopyOnWriteArrayList<>();
        volatile Consumer<Message<String>> behaviour = message -> {};

        @Bean
        Function<Message<String>, String> reserve() {
            return message -> {
                calls.add(message.getPayload());
                behaviour.accept(message);
                return message.getPayload();
            };
        }
    }

    static Stream<Database> databases() {
        return Stream.of(Database.values()).filter(each -> ALL || each == Database.JPA || each == Database.MONGODB);
    }

    private final Database database;
    private final String input = newTopic();

    InboxTests(Database database) {
        this.database = database;
    }

    @Override
    Store newStore() {
        return Store.on(database.name().startsWith("J") ? "postgresql" : database.name());
    }

    private App.Builder stock() {
        App.Builder builder = app().source(Stock.class)
                .binding("reserve-in-0", input)
                .binding("reserve-out-0", topic)
                .with(
                        "scs-outbox.inbox.enabled=true",
                        "spring.cloud.function.definition=reserve",
                        "stream.bindings.reserve-in-0.group=" + input,
                        "stream.bindings.reserve-in-0.consumer.back-off-initial-interval=10",
                        "stream.bindings.reserve-in-0.consumer.back-off-max-interval=20",
                        "kafka.bindings.reserve-in-0.consumer.enable-dlq=true",
                        "kafka.bindings.reserve-in-0.consumer.dlq-name=" + input + "-dead");
        return database.name().startsWith("J")
                ? TransactionTests.Manager.valueOf(database.name()).configure(builder)
                : builder;
    }

    @Test
    void eachMessageTakesEffectOnceWhateverFails() {
        MeterRegistry meters = new SimpleMeterRegistry();
        App app = stock().with("scs-outbox.metrics.enabled=true")
                .bean("meters", MeterRegistry.class, meters)
                .start();
        Stock stock = app.bean(Stock.class);
        Set<String> failedOnce = ConcurrentHashMap.newKeySet();
        AtomicBoolean mended = new AtomicBoolean();
        stock.behaviour = message -> {
            String text = message.getPayload();
            if (text.equals("poison") && !mended.get()) {
                app.send("reserve-out-0", "left behind");
                throw new IllegalStateException();
            } else if (text.equals("clash") && failedOnce.add(text)) {
                throw new DuplicateKeyException("The function's own");
            } else if (text.equals("commit") && failedOnce.add(text)) {
                TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                    @Override
                    public void beforeCommit(boolean readOnly) {
                        throw new IllegalStateException();
                    }
                });
            }
        };

        send("plain", "1", input);
        send("plain", "1", input);
        send("clash", "2", input);
        send("commit", "3", input);
        send("poison", "4", input);
        send("inherited", "1", "elsewhere");
        send("anonymous", null, null);
        send("spaced", "1 ", input);
        awaitValues(topic, "plain", "clash", "commit", "inherited", "anonymous", "spaced");
        // In Spring Cloud Stream 5.0.1 the binder makes one attempt more than it is asked to.
        assertThat(stock.calls)
                .containsSequence("poison", "poison", "poison")
                .filteredOn(text -> !text.equals("poison"))
                .containsExactly("plain", "clash", "clash", "commit", "commit", "inherited", "anonymous", "spaced");

        ConsumerRecord<byte[], byte[]> dead = records(input + "-dead").get(0);
        mended.set(true);
        produce(new ProducerRecord<>(input, 0, dead.key(), dead.value(), dead.headers()));
        await().until(() -> values(topic).contains("poison"));
        await().untilAsserted(() -> assertThat(Stream.of("processed", "duplicate", "unidentified")
                        .map(result -> meters.get("outbox.inbox.messages")
                                .tags("binding", "reserve-in-0", "result", result)
                                .counter()
                                .count()))
                .containsExactly(5.0, 1.0, 2.0));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSecondDeliveryIsSkippedOnlyAfterTheFirstHasCommitted(boolean firstCommits) {

        App app = stock().with("stream.bindings.reserve-in-0.consumer.max-attempts=1")
                .start();
        Stock stock = app.bean(Stock.class);
        Inbox inbox = app.bean(Inbox.class);
        AtomicInteger runs = new AtomicInteger();
        OpenTransaction first = closing(app.begin(() -> inbox.once("listener", "id", runs::incrementAndGet)));

        CompletableFuture<Boolean> second = CompletableFuture.supplyAsync(
                () -> inbox.once("listener", "id".getBytes(UTF_8), runs::incrementAndGet));
        send("unaffected", "id", input);
        awaitValues(topic, "unaffected");
        assertThat(second).isNotDone();
        if (firstCommits) {
            first.commit();
        }
        first.close();

        assertThat(second.join()).isEqualTo(!firstCommits);
        assertThat(runs).hasValue(firstCommits ? 1 : 2);
        assertThat(stock.calls).hasSize(1);
    }

    @Test
    void defersAManualAcknowledgementUntilTheCommit() {
        App app = stock().with(
                        "kafka.bindings.reserve-in-0.consumer.ack-mode=MANUAL_IMMEDIATE",
                        "scs-outbox.inbox.id-header=id")
                .start();
        Stock stock = app.bean(Stock.class);
        List<Long> offsetsInside = new CopyOnWriteArrayList<>();
        stock.behaviour = message -> {
            Acknowledgment acknowledgment = message.getHeaders().get(KafkaHeaders.ACKNOWLEDGMENT, Acknowledgment.class);
            if (stock.calls.size() == 1) {
                acknowledgment.nack(Duration.ZERO);
            } else {
                acknowledgment.acknowledge();
                offsetsInside.add(committedOffset());
            }
        };
        for (int i = 0; i < 2; i++) {
            ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(input, "once".getBytes(UTF_8));
            record.headers().add("id", "from-debezium".getBytes(UTF_8));
            produce(record);
        }

        await().until(() -> committedOffset() == 2);
        assertThat(offsetsInside).containsExactly(0L);
        assertThat(stock.calls).hasSize(2);
        assertThat(drained(topic)).containsExactly("once");
    }

    @Test
    void refusesABadOrMissingIdAndForgetsOldOnes() {
        App app = stock().with("scs-outbox.inbox.missing-id= Fail", "scs-outbox.inbox.retention=1s")
                .start();
        Inbox inbox = app.bean(Inbox.class);
        for (Object id : Arrays.asList("", " ", "é".repeat(65), new byte[] {(byte) 0xff}, 7, "a\0", null)) {
            assertThatThrownBy(() -> inbox.once("listener", id, () -> {}))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("A message's id must");
        }
        assertThat(inbox.once("listener", "é".repeat(64), () -> {})).isTrue();
        send("anonymous", null, null);
        send("overlong", "x".repeat(129), input);
        awaitValues(input + "-dead", "anonymous", "overlong");

        await().until(() -> inbox.once("listener", "é".repeat(64), () -> {}));
        assertThat(app.bean(Stock.class).calls).isEmpty();
    }

    @Test
    void deduplicatesAMirroredTopicAndSaysOnceWhatItCannot(CapturedOutput log) {
        String mirror = "dc1." + input;
        stock().binding("reserve-in-0", String.join(",", input, mirror, "dc2." + input))
                .with("scs-outbox.inbox.mirror-prefixes= dc1. ,")
                .start();
        send(input, "first", "1", input);
        awaitValues(topic, "first");
        send(mirror, "repeated", "1", input);
        send(mirror, "second", "2", input);
        awaitValues(topic, "first", "second");
        send("dc2." + input, "unknown", "1", input);
        send("dc2." + input, "unknown", "1", input);
        send("dc2." + input, "anonymous", null, null);
        send("dc2." + input, "anonymous", null, null);

        awaitValues(topic, "first", "second", "unknown", "unknown", "anonymous", "anonymous");
        assertThat(log.getAll())
                .containsOnlyOnce("scs-outbox.inbox.mirror-prefixes")
                .containsOnlyOnce("gets messages without the header");
    }

    @Test
    void runsInterceptorsFirstAndKnowsBothSpellingsOfACloudEventsId() {
        List<Boolean> inTransaction = new CopyOnWriteArrayList<>();
        GlobalChannelInterceptorWrapper interceptor = new GlobalChannelInterceptorWrapper(new ChannelInterceptor() {
            @Override
            public Message<?> preSend(Message<?> message, MessageChannel channel) {
                inTransaction.add(TransactionSynchronizationManager.isActualTransactionActive());
                return message;
            }
        });
        interceptor.setPatterns(new String[] {"reserve-in-0"});
        stock().with("scs-outbox.inbox.id-header=ce_id")
                .bean("tenant", GlobalChannelInterceptorWrapper.class, interceptor)
                .start();
        for (String header : List.of("ce-id=1", "ce_id=1", "ce-id=2")) {
            ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(input, header.getBytes(UTF_8));
            record.headers().add(header.substring(0, 5), header.substring(6).getBytes(UTF_8));
            produce(record);
        }

        awaitValues(topic, "ce-id=1", "ce-id=2");
        assertThat(inTransaction).containsExactly(false, false, false);
    }

    private long committedOffset() {
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", KAFKA.address()))) {
            return admin
                    .listConsumerGroupOffsets(input)
                    .partitionsToOffsetAndMetadata()
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join()
                    .values()
                    .stream()
                    .mapToLong(OffsetAndMetadata::offset)
                    .sum();
        }
    }

    private void send(String text, String id, String origin) {
        send(input, text, id, origin);
    }

    private static void send(String to, String text, String id, String origin) {
        ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(to, 0, null, text.getBytes(UTF_8));
        if (id != null) {
            record.headers()
                    .add("scs-outbox-id", id.getBytes(UTF_8))
                    .add("scs-outbox-destination", origin.getBytes(UTF_8));
        }
        // The output inherits it, in a class that isn't Serializable.
        record.headers()
                .add("typed", "{}".getBytes(UTF_8))
                .add("spring_json_header_types", "{\"typed\":\"com.example.Unknown\"}".getBytes(UTF_8));
        produce(record);
    }

    static void produce(ProducerRecord<byte[], byte[]> record) {
        try (var producer = new KafkaProducer<>(
                Map.<String, Object>of("bootstrap.servers", KAFKA.address()),
                new ByteArraySerializer(),
                new ByteArraySerializer())) {
            ThrowingSupplier.of(producer.send(record)::get).get();
        }
    }
}
