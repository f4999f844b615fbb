package dev.scsoutbox.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.AppProcess;
import dev.scsoutbox.fixtures.Proxy;
import dev.scsoutbox.fixtures.Store;
import dev.scsoutbox.operations.OutboxOperations;
import dev.scsoutbox.publish.OutboxMessagePublisherInterceptor;
import dev.scsoutbox.servers.KafkaBroker;
import dev.scsoutbox.servers.TopicReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.context.annotation.Bean;
import org.springframework.util.function.ThrowingSupplier;

/** Compacted topics, and the others that are published to in Kafka's transactions. */
class FencingTests extends EndToEnd {

    private static final Map<String, String> COMPACTED = Map.of("cleanup.policy", "compact");
    private static final int KEYS = 50;
    private static final int LAST = 300;

    private static List<ConsumerRecord<byte[], byte[]>> read(
            KafkaBroker broker, IsolationLevel isolation, String name) {
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
        try (TopicReader reader = new TopicReader(broker, isolation, name)) {
            reader.readNew(records::add);
        }
        return records;
    }

    private static long size(KafkaBroker broker, String name) {
        try (TopicReader reader = new TopicReader(broker, IsolationLevel.READ_UNCOMMITTED, name)) {
            return reader.size();
        }
    }

    /** What the frozen publisher had on the wire arrives when it wakes. The last round shows that this does harm without fencing. */
    @Test
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void aPublisherThatWakesLeavesNoOldValueLast() {
        KafkaBroker broker = closing(new KafkaBroker());
        Proxy wire = closing(Proxy.before(broker)).delay(Duration.ofMillis(20));
        broker.start();
        for (boolean fencing : List.of(true, false)) {
            App.Builder builder =
                    app().with("scs-outbox.publishing.scheduler.lease=2s", "scs-outbox.kafka.fencing=" + fencing);
            try (App successor = builder.with(
                                    "kafka.binder.brokers=" + broker.address(), "scs-outbox.publishing.paused=true")
                            .start();
                    AppProcess stale = builder.with(
                                    "kafka.binder.brokers=" + wire.address(),
                                    "scs-outbox.publishing.paused=false",
                                    "scs-outbox.publishing.batch-size=200")
                            .fork()
                            .awaitStart()) {
                for (int round = fencing && ALL ? 20 : 1; round > 0; round--) {
                    String counts = newTopic();
                    broker.createTopic(counts, 1, COMPACTED);
                    freezeInMidDrain(broker, wire, stale, successor, counts);
                    for (IsolationLevel isolation : IsolationLevel.values()) {
                        Map<String, Integer> last = new HashMap<>();
                        read(broker, isolation, counts)
                                .forEach(record ->
                                        last.put(new String(record.key(), UTF_8), Integer.valueOf(value(record))));
                        assertThat(last).hasSize(KEYS);
                        assertThat(last.values().stream().allMatch(count -> count == LAST))
                                .as("every key ends on its last value, %s", isolation)
                                .isEqualTo(fencing);
                    }
                }
            }
        }
    }

    private void freezeInMidDrain(KafkaBroker broker, Proxy wire, AppProcess stale, App successor, String counts) {
        successor.commitAll(
                counts,
                IntStream.range(0, KEYS * LAST)
                        .mapToObj(number -> keyed("k" + number % KEYS, String.valueOf(1 + number / KEYS)))
                        .toList());
        await().until(() -> size(broker, counts) > 1000);
        Future<?> caught = wire.freezeAt("scs-outbox-destination");
        await().until(caught::isDone);
        stale.signal("STOP");
        successor.refresh("scs-outbox.publishing.paused", "false");
        awaitPending(0);
        successor.refresh("scs-outbox.publishing.paused", "true");

        wire.freeze(false);
        stale.signal("CONT");
        // Its next message shows that it has woken, and follows all that it had sent.
        String next = newTopic();
        successor.commit(next, "awake");
        await().until(() -> !records(broker, next).isEmpty());
        awaitPending(0);
    }

    @Test
    void otherTopicsHaveNoMarkers() {
        String compacted = newTopic();
        KAFKA.createTopic(compacted, 1, COMPACTED);
        App app = app().start();

        Stream.of(topic, compacted).forEach(name -> app.commit(name, keyed("k", "0")));

        awaitPending(0);
        await().untilAsserted(() ->
                assertThat(List.of(size(KAFKA, topic), size(KAFKA, compacted))).containsExactly(1L, 2L));
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "mongodb"})
    void whatHasAReceiptIsNeverSentAgainButStillArchived(String server) {
        Store store = Store.on(server);
        App.Builder builder = app(store).with("scs-outbox.kafka.exactly-once= " + topic + " ,");

        AppProcess crashing = closing(builder.with("scs-outbox.publishing.scheduler.lease=1s")
                        .source(NeverDone.class)
                        .fork())
                .awaitStart();
        App writer =
                app(store).with("scs-outbox.kafka.exactly-once=*").captureOnly().start();
        writer.commitAll("out", numbers(20));
        awaitValues(topic, numbers(20).toArray(String[]::new));
        crashing.close();
        writer.commit("out", "20");
        assertThat(store.pending()).isEqualTo(21);

        App without = app(store).start();
        await().until(() -> without.bean(OutboxOperations.class).status().destinations().stream()
                .anyMatch(each -> "kafka.exactly-once".equals(each.missing())));
        without.close();
        app(store)
                .with("scs-outbox.kafka.exactly-once=*", "scs-outbox.publishing.archive.enabled=true")
                .start();

        await().until(() -> store.pending() == 0);
        assertThat(values(topic)).isEqualTo(numbers(21));
        assertThat(store.archive()).hasSize(21);
    }

    /** A message is deleted only after the interceptors have heard of it. */
    static class NeverDone {
        @Bean
        OutboxMessagePublisherInterceptor stuck() {
            return message -> new Semaphore(0).acquireUninterruptibly();
        }
    }

    @Test
    void aRefusedRecordHoldsOnlyItsGroupAndAHangingTopicNoOther() {
        KafkaBroker far = closing(new KafkaBroker());
        Proxy wire = closing(Proxy.before(far));
        far.start();
        KAFKA.createTopic(topic, 1, Map.of("max.message.bytes", "2000"));
        App app = app().with(
                        "scs-outbox.kafka.exactly-once=*",
                        "scs-outbox.publishing.grouping-strategy=KAFKA_MESSAGE_KEY",
                        "stream.binders.kafka.type=kafka",
                        "stream.binders.far.type=kafka",
                        "stream.binders.far.environment.spring.cloud.stream.kafka.binder.brokers=" + wire.address(),
                        "stream.bindings.hanging.binder=far")
                .start();
        app.commit("hanging", "before");
        awaitPending(0);
        Future<?> caught = wire.freezeAt("scs-outbox-destination");
        app.commit("hanging", "meanwhile");
        await().until(caught::isDone);

        app.commit(
                "out",
                keyed("a", "a0"),
                keyed("b", "b0"),
                keyed("a", "a1" + " ".repeat(3000)),
                keyed("b", "b1"),
                keyed("a", "a2"),
                keyed("b", "b2"));

        awaitValues(topic, "a0", "b0", "b1", "b2");
        KAFKA.configureTopic(topic, "max.message.bytes", "100000");
        wire.freeze(false);
        assertThat(drained(topic)).containsExactly("a0", "b0", "b1", "b2", "a1", "a2");
        await().untilAsserted(() ->
                assertThat(records(far, "hanging")).map(EndToEnd::value).containsExactly("before", "meanwhile"));
    }

    @Test
    void anOpenTransactionOfAnotherIdHidesNoReceipt() {
        App.Builder builder = app().with(
                        "scs-outbox.kafka.exactly-once=*",
                        "scs-outbox.kafka.receipts-topic=" + topic + "-receipts",
                        "scs-outbox.publishing.scheduler.lease=1s");
        KAFKA.createTopic(topic + "-receipts", 1, COMPACTED);
        KafkaProducer<byte[], byte[]> stranger = closing(new KafkaProducer<>(
                Map.of("bootstrap.servers", KAFKA.address(), "transactional.id", topic),
                new ByteArraySerializer(),
                new ByteArraySerializer()));
        stranger.initTransactions();
        stranger.beginTransaction();
        ThrowingSupplier.of(stranger.send(new ProducerRecord<>(topic + "-receipts", new byte[1], new byte[1]))::get)
                .get();
        App app = builder.start();

        app.commit("out", "0");

        await().during(Duration.ofSeconds(2)).until(() -> store().pending() == 1);
        stranger.abortTransaction();
        assertThat(drained(topic)).containsExactly("0");
    }

    @Test
    void liveProducersAreBounded() {
        List<String> topics =
                Stream.generate(EndToEnd::newTopic).limit(ALL ? 200 : 80).toList();
        KAFKA.createTopics(topics, 1, Map.of());
        App app = app().with("scs-outbox.kafka.exactly-once=*", "kafka.binder.producer-properties.client.id=" + topic)
                .start();

        app.inTransaction(() -> topics.forEach(name -> app.send(name, "0")));

        awaitPending(0);
        assertThat(Thread.getAllStackTraces().keySet())
                .filteredOn(thread -> thread.getName().contains(topic + "-outbox-"))
                .hasSizeBetween(1, 64);
        app.commit(topics.get(0), "1");
        awaitValues(topics.get(0), "0", "1");
    }

    @Test
    void aClusterThatCanHaveNoTransactionsIsNamed(CapturedOutput log) {
        KafkaBroker single = closing(new KafkaBroker().with("transaction.state.log.replication.factor", "3"))
                .start();
        String once = newTopic();
        single.createTopic(topic, 1, COMPACTED);
        App app = app().with("kafka.binder.brokers=" + single.address(), "scs-outbox.kafka.exactly-once=" + once)
                .start();

        app.commit(once, "waits");
        app.commit("out", keyed("k", "0"));

        await().untilAsserted(() -> assertThat(
                        app.bean(OutboxOperations.class).status().fencing())
                .hasSize(2)
                .hasEntrySatisfying(
                        topic,
                        note -> assertThat(note)
                                .contains("published without fencing", "transaction.state.log.replication.factor is 3"))
                .hasEntrySatisfying(once, note -> assertThat(note).startsWith("Its messages wait")));
        awaitPending(1);
        assertThat(records(single, topic)).hasSize(1);
        assertThat(size(single, once)).isZero();
        assertThat(log.getAll()).containsOnlyOnce("published without fencing");
    }

    @Test
    void aBrokerThatIsDownIsNoReasonToPublishWithoutFencing() {
        KafkaBroker first = closing(new KafkaBroker().with("transaction.state.log.replication.factor", "2"))
                .start();
        KafkaBroker second = closing(first.newPeer().with("transaction.state.log.replication.factor", "2"))
                .start();
        first.createTopic(topic, Map.of(0, List.of(1)), COMPACTED);
        second.stop();
        App app = app().with("kafka.binder.brokers=" + first.address()).start();

        app.commit("out", keyed("k", "0"));

        awaitPending(0);
        await().until(() -> size(first, topic) == 2);
    }

    @Test
    void settingsThatCannotGiveExactlyOnceStopStartUp() {
        assertThat(app().with("scs-outbox.kafka.exactly-once=out").failure())
                .contains("that binding's topic, " + topic);
        assertThat(app().with("scs-outbox.kafka.exactly-once=orders-*").failure())
                .contains("whole names of topics");
        assertThat(app().with("scs-outbox.kafka.exactly-once=*", "scs-outbox.cdc.enabled=true")
                        .failure())
                .contains("CDC delivers at least once");
    }
}
