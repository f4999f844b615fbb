package dev.scsoutbox.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.Store;
import dev.scsoutbox.servers.TopicReader;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.util.Assert;

/** Numbered messages for a topic of their own, sent in large transactions. */
record Backlog(String topic, int messages, int keys, int bytes) {

    /** {@code padding} gives a message's further bytes. */
    void add(Cluster cluster, IntUnaryOperator padding) {
        App.Builder writer = new App.Builder()
                .with(cluster.settings().toArray(String[]::new))
                .captureOnly();
        cluster.store().configure(writer);
        try (App app = writer.start()) {
            inBatches(numbers -> app.commitAll(
                    topic,
                    numbers.mapToObj(number -> MessageBuilder.withPayload(payload(number, padding.applyAsInt(number)))
                                    .setHeader(KafkaHeaders.KEY, ("k" + number % keys).getBytes(UTF_8))
                                    .build())
                            .toList()));
        }
    }

    void addAsOriginal(Cluster cluster) {
        cluster.broker().createTopic(topic, 1, Map.of());
        inBatches(numbers -> cluster.store()
                .insertAsOriginal(numbers.mapToObj(number -> Store.OriginalRow.of(
                                topic, topic, Instant.ofEpochSecond(1_700_000_000L + number), payload(number, 0)))
                        .toList()));
    }

    void awaitInOrder(Cluster cluster) {
        int[] next = IntStream.range(0, keys).toArray();
        AtomicInteger arrived = new AtomicInteger();
        try (TopicReader reader = new TopicReader(cluster.broker(), topic)) {
            await().atMost(Duration.ofMinutes(10))
                    .pollInterval(Duration.ofMillis(200))
                    .failFast(cluster::requireAlive)
                    .until(() -> {
                        reader.readNew(record -> {
                            int number = ByteBuffer.wrap(record.value()).getInt();
                            Assert.state(
                                    number == next[number % keys],
                                    () -> "Message " + number + " of " + topic + " is out of order or repeated");
                            next[number % keys] += keys;
                            arrived.incrementAndGet();
                        });
                        return arrived.get() == messages;
                    });
        }
    }

    private byte[] payload(int number, int padding) {
        return ByteBuffer.allocate(bytes + padding).putInt(number).array();
    }

    private void inBatches(Consumer<IntStream> action) {
        int size = Math.max(1, Math.min(2000, 4_000_000 / bytes));
        for (int start = 0; start < messages; start += size) {
            action.accept(IntStream.range(start, Math.min(messages, start + size)));
        }
    }
}
