package dev.scsoutbox.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.scsoutbox.servers.TopicReader;
import dev.scsoutbox.store.StoredMessage;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.springframework.util.Assert;

/** Numbered messages for a topic of their own, which go into the outbox in bulk. */
record Backlog(String topic, int messages, int keys, int bytes) {

    private static final String KEYED =
            "{\"kafka_messageKey\":\"%s\",\"scs-outbox-types\":{\"kafka_messageKey\":\"bytes\"},\"scs-outbox-serialization-engine\":\"none\"}";

    /** {@code padding} gives a message's further bytes. */
    void add(Cluster cluster, IntUnaryOperator padding) {
        inBatches(numbers -> cluster.site()
                .add(
                        numbers.mapToObj(number -> row(
                                        number,
                                        KEYED.formatted(Base64.getEncoder()
                                                .encodeToString(("k" + number % keys).getBytes(UTF_8))),
                                        padding.applyAsInt(number)))
                                .toList(),
                        false));
    }

    void addAsOriginal(Cluster cluster) {
        cluster.broker().createTopic(topic, 1, Map.of());
        inBatches(numbers -> cluster.site()
                .add(
                        numbers.mapToObj(number -> row(number, "{\"scs-outbox-serialization-engine\":\"none\"}", 0))
                                .toList(),
                        true));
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

    private StoredMessage row(int number, String headers, int padding) {
        return new StoredMessage(
                number,
                UUID.randomUUID().toString(),
                topic,
                topic,
                Instant.ofEpochSecond(1_700_000_000L + number),
                headers,
                ByteBuffer.allocate(bytes + padding).putInt(number).array());
    }

    private void inBatches(Consumer<IntStream> action) {
        int size = Math.max(1, Math.min(2000, 4_000_000 / bytes));
        for (int start = 0; start < messages; start += size) {
            action.accept(IntStream.range(start, Math.min(messages, start + size)));
        }
    }
}
