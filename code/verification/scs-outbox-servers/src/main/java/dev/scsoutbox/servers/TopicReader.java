package dev.scsoutbox.servers;

import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** A real consumer that reads topics' committed records from the beginning, and never creates a topic. */
public final class TopicReader implements AutoCloseable {

    private final String[] topics;
    private final KafkaConsumer<byte[], byte[]> consumer;

    public TopicReader(KafkaBroker broker, String... topics) {
        this(broker, IsolationLevel.READ_COMMITTED, topics);
    }

    public TopicReader(KafkaBroker broker, IsolationLevel isolation, String... topics) {
        this.topics = topics;
        this.consumer = new KafkaConsumer<>(
                Map.of(
                        ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG,
                        broker.address(),
                        ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG,
                        false,
                        ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
                        "earliest",
                        ConsumerConfig.ISOLATION_LEVEL_CONFIG,
                        isolation.toString(),
                        ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
                        20,
                        ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
                        10_000),
                new ByteArrayDeserializer(),
                new ByteArrayDeserializer());
    }

    public int partitions() {
        return assign().size();
    }

    /** The sum of the end offsets, which costs no reading. Transactions' markers and aborted records count. */
    public long size() {
        return consumer.endOffsets(assign()).values().stream()
                .mapToLong(Long::longValue)
                .sum();
    }

    /** Reads on to the topic's present end. */
    public void readNew(Consumer<ConsumerRecord<byte[], byte[]>> action) {
        Map<TopicPartition, Long> ends = consumer.endOffsets(assign());
        while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
            poll(action);
        }
    }

    /** Reads what arrives within a moment. */
    public void poll(Consumer<ConsumerRecord<byte[], byte[]>> action) {
        assign();
        consumer.poll(Duration.ofMillis(50)).forEach(action);
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }

    private Set<TopicPartition> assign() {
        if (consumer.assignment().isEmpty()) {
            consumer.assign(Stream.of(topics)
                    .flatMap(topic -> consumer.partitionsFor(topic).stream())
                    .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
                    .toList());
        }
        return consumer.assignment();
    }
}
