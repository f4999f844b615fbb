package dev.scsoutbox.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.operations.HeldMessage;
import dev.scsoutbox.operations.ListRequest;
import dev.scsoutbox.operations.OutboxOperations;
import dev.scsoutbox.operations.OutboxStatus;
import dev.scsoutbox.publish.OutboxMessagePublisherInterceptor;
import dev.scsoutbox.servers.KafkaBroker;
import dev.scsoutbox.test.OutboxTester;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.cloud.stream.binder.Binding;
import org.springframework.cloud.stream.binder.ProducerProperties;
import org.springframework.cloud.stream.config.BindingServiceProperties;
import org.springframework.messaging.Message;
import org.springframework.messaging.MessageChannel;
import org.springframework.messaging.SubscribableChannel;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.util.StringUtils;
import org.springframework.util.function.ThrowingConsumer;

/** One destination's or partition's trouble stays its own. */
class IsolationTests extends EndToEnd {
    private static final String BY_KEY = "scs-outbox.publishing.grouping-strategy=KAFKA_MESSAGE_KEY";

    private static long threads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().contains("scs-outbox"))
                .count();
    }

    private static List<HeldMessage> held(App app) {
        return app.bean(OutboxOperations.class).held(new ListRequest(null, null, 100));
    }

    @Test
    void missingTopicsAreNamedAndCostNoThreads(CapturedOutput log) {
        KafkaBroker broker = closing(
                new KafkaBroker().with("auto.create.topics.enable", "false").start());
        broker.createTopic(topic, 1, Map.of());
        App app = appWithDefaults()
                .with("kafka.binder.brokers=" + broker.address(), "kafka.binder.auto-create-topics=false")
                .start();

        app.inTransaction(() -> numbers(200).forEach(number -> app.send("missing-" + number, "waits")));
        numbers(20).forEach(number -> app.commit(topic, number));

        await().until(() -> records(broker, topic).size() == 20 && store().holds() == 200);
        assertThat(held(app))
                .allSatisfy(message -> assertThat(message.toString()).contains("UnknownTopicOrPartition"));
        assertThat(threads()).isLessThan(50);
        assertThat(StringUtils.countOccurrencesOf(log.getAll(), "Its topic is missing"))
                .isBetween(1, 250);
        broker.createTopic("missing-7", 1, Map.of());
        awaitPending(199);
    }

    @Test
    void hangingDestinationsLeaveAHealthyOneItsLane() {
        CountDownLatch mended = new CountDownLatch(1);
        closing(mended::countDown);
        SettingsTests.OtherBinder binder = new SettingsTests.OtherBinder() {
            @Override
            public Binding<MessageChannel> bindProducer(
                    String name, MessageChannel channel, ProducerProperties properties) {
                if (name.startsWith("hanging")) {
                    ((SubscribableChannel) channel)
                            .subscribe(ThrowingConsumer.<Message<?>>of(message -> mended.await())::accept);
                    return () -> {};
                }
                return super.bindProducer(name, channel, properties);
            }
        };
        App app = app().bean("other", SettingsTests.OtherBinder.class, binder)
                .with("stream.default-binder=other", "scs-outbox.bindings.synchronous-binders=other")
                .start();

        app.inTransaction(() -> numbers(20).forEach(number -> app.send("hanging-" + number, "waits")));
        app.commit("out", "new here");
        await().until(() -> binder.received.size() == 1);
        app.inTransaction(() -> numbers(200).forEach(number -> app.send("hanging-more-" + number, "waits")));
        for (String number : numbers(10)) {
            app.commit("out", number);
            await().until(() -> binder.received.contains(number));
        }

        assertThat(threads()).isLessThan(50);
        mended.countDown();
        awaitPending(0);
    }

    @Test
    void aPartitionWithTooFewReplicasHoldsOnlyItsKeys(CapturedOutput log) {
        KafkaBroker broker = closing(new KafkaBroker().start());
        KafkaBroker peer = closing(broker.newPeer().start());

        broker.createTopic(topic, Map.of(0, List.of(1, 2), 1, List.of(1, 2)), Map.of("min.insync.replicas", "2"));
        broker.reassign(topic, 1, List.of(1));
        App app = app().with(BY_KEY, "kafka.binder.brokers=" + broker.address()).start();
        List<Message<byte[]>> round =
                numbers(20).stream().map(key -> keyed(key, key)).toList();
        app.commitAll(topic, round);
        awaitPending(0);
        long onTheFirst = records(broker, topic).stream()
                .filter(record -> record.partition() == 0)
                .count();

        peer.stop();
        app.commitAll(topic, round);

        awaitPending(onTheFirst);
        assertThat(onTheFirst).isBetween(1L, 19L);
        await().until(() -> log.getAll().contains("Partition 0 has fewer replicas in sync"));
        peer.start();
        awaitPending(0);
    }

    @Test
    void aKeyMovesOnceWhenPartitionsAreAdded() {
        KAFKA.createTopic(topic, 1, Map.of());
        List<String> others = Stream.generate(EndToEnd::newTopic).limit(6).toList();
        App app = app().start();
        String key = numbers(9).stream()
                .filter(each -> Utils.toPositive(Utils.murmur2(each.getBytes(UTF_8))) % 7 > 0)
                .findFirst()
                .orElseThrow();
        AtomicInteger sent = new AtomicInteger();
        Runnable send = () -> app.inTransaction(() -> {
            others.forEach(other -> app.send(other, "keeps several producers in use"));
            app.send("out", keyed(key, String.valueOf(sent.getAndIncrement())));
        });
        numbers(20).forEach(number -> send.run());
        awaitPending(0);

        KAFKA.addPartitions(topic, 7);
        await().until(() -> {
            numbers(10).forEach(number -> send.run());
            return records(topic).stream()
                            .filter(record -> record.partition() > 0)
                            .count()
                    > 100;
        });

        awaitPending(0);
        assertThat(records(topic).stream()
                        .sorted(Comparator.comparing(record -> Integer.parseInt(value(record))))
                        .map(ConsumerRecord::partition))
                .isSorted();
    }

    @Test
    void aTopicThatComesBackSmallerIsCountedAgainAndItsRowsCanBeReleased() {
        KAFKA.createTopic(topic, 8, Map.of());
        App app = app().with(
                        "stream.bindings.out.producer.partition-key-expression=headers['n']",
                        "stream.bindings.out.producer.partition-selector-expression=#root",
                        "stream.bindings.out.producer.partition-count=2",
                        "scs-outbox.publishing.paused=true")
                .start();
        Message<byte[]> seventh =
                MessageBuilder.withPayload(new byte[1]).setHeader("n", 7).build();
        app.commit("out", seventh);
        KAFKA.deleteTopic(topic);
        await().ignoreExceptions().untilAsserted(() -> KAFKA.createTopic(topic, 3, Map.of()));
        app.refresh("scs-outbox.publishing.paused", "false");
        await().until(() -> held(app).toString().contains("NoSuchPartition"));
        await().until(() -> app.bean(BindingServiceProperties.class)
                        .getProducerProperties("out")
                        .getPartitionCount()
                == 3);

        app.bean(OutboxOperations.class).release(topic);
        awaitPending(0);
        app.commit("out", seventh);

        awaitPending(0);
        assertThat(records(topic)).extracting(ConsumerRecord::partition).containsExactly(1, 1);
    }

    @Test
    void aSlowInterceptorDelaysOnlyItsOwnDestination() {
        String slow = newTopic();
        CompletableFuture<Void> released = new CompletableFuture<>();
        App app = app().bean("slow", OutboxMessagePublisherInterceptor.class, message -> {
                    if (message.getDestination().equals(slow)) {
                        released.join();
                    }
                })
                .start();
        closing(() -> released.complete(null));

        app.commit(slow, "heard late");
        awaitValues(slow, "heard late");
        app.commitAll("out", numbers(3));

        awaitPending(1);
        assertThat(values(topic)).isEqualTo(numbers(3));
        released.complete(null);
        awaitPending(0);
    }

    @Test
    void twoInstancesThatEachLackSomethingBothMakeProgress() {
        List<String> topics = List.of(newTopic(), newTopic());
        List<App> apps = topics.stream()
                .map(own -> app().binding("only-" + own, own)
                        .with(
                                "scs-outbox.publishing.after-commit=true",
                                "scs-outbox.publishing.paused=true",
                                "kafka.bindings.only-" + own + ".producer.configuration.security.protocol=PLAINTEXT")
                        .start())
                .toList();
        IntStream.of(0, 1).forEach(index -> apps.get(index).commit("only-" + topics.get(index), "own"));

        apps.forEach(app -> app.refresh("scs-outbox.publishing.paused", "false"));

        // The traffic keeps whichever has the lease from going idle.
        await().pollInterval(Duration.ofMillis(10)).until(() -> {
            apps.get(0).commit("out", "traffic");
            return store().pending(topics) == 0;
        });
        topics.forEach(own -> assertThat(values(own)).containsExactly("own"));
    }

    @Test
    void aStoreOfTheApplicationsOwnGetsTheStatusAndTheTestKit() throws ClassNotFoundException {
        KAFKA.createTopic(topic, 1, Map.of("cleanup.policy", "compact"));
        App writer = app().captureOnly().start();
        writer.commit("out", keyed("a", "0"), "keyless");
        App app = app().bean("own", OutboxMessageRepository.class, writer.repository())
                .source(Class.forName("dev.scsoutbox.test.OutboxTestAutoConfiguration"))
                .with("scs-outbox.publishing.scheduler.cron-expression=-")
                .start();
        OutboxTester tester = app.bean(OutboxTester.class);
        assertThat(tester.payloads("out", String.class)).containsExactly("0", "keyless");

        assertThatThrownBy(tester::publishAll).hasMessageContaining("refused");

        assertThat(values(topic)).containsExactly("0");
        assertThat(app.bean(OutboxOperations.class).status().destinations())
                .singleElement()
                .extracting(OutboxStatus.Destination::pending, OutboxStatus.Destination::heldGroups)
                .containsExactly(1L, 1L);
        assertThatThrownBy(() -> app.bean(OutboxOperations.class).pause(topic))
                .hasMessageContaining("own has no stored pauses");
        tester.reset();
        assertThat(store().pending()).isZero();
    }
}
