package dev.scsoutbox.internal.kafka;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.scsoutbox.internal.binder.SendFailure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.jspecify.annotations.Nullable;

/**
 * Reads a transactional id's latest receipt. Each read continues in the topic where the last one stopped, and only the
 * offset of each id's receipt is remembered.
 */
final class ReceiptReader implements AutoCloseable {

    /** Longer than another publisher's transaction can stay open. */
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    private static final Duration POLL = Duration.ofMillis(20);

    private final TopicPartition partition;
    private final ClusterView cluster;
    private final AdminConnection requests;
    private final Map<String, Object> config;
    private final ReentrantLock lock = new ReentrantLock();
    private final Map<String, Long> offsets = new HashMap<>();
    private volatile @Nullable KafkaConsumer<String, byte[]> consumer;
    private Uuid topicId = Uuid.ZERO_UUID;
    private long next;

    /** Takes the settings with which the relay connects. */
    ReceiptReader(
            TopicPartition partition, ClusterView cluster, AdminConnection requests, Map<String, Object> connection) {
        this.partition = partition;
        this.cluster = cluster;
        this.requests = requests;
        this.config = new HashMap<>(connection);
        config.putAll(Map.of(
                ConsumerConfig.ISOLATION_LEVEL_CONFIG,
                "read_committed",
                ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG,
                false,
                ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
                "earliest",
                ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
                (int) POLL.toMillis(),
                ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG,
                false));
        config.remove(ConsumerConfig.GROUP_ID_CONFIG);
    }

    /**
     * Returns the id's latest receipt, or an empty array. It is called after the id's takeover. Another id's open
     * transaction hides all records that follow it, so this reads up to the log's real end, waiting for such a
     * transaction if need be.
     */
    byte[] read(String transactionalId) throws InterruptedException {
        long end = requests.ask(admin -> admin.listOffsets(
                                Map.of(partition, OffsetSpec.latest()),
                                new ListOffsetsOptions(IsolationLevel.READ_UNCOMMITTED)
                                        .timeoutMs(AdminConnection.TIMEOUT_MILLIS))
                        .partitionResult(partition))
                .orElseThrow(() -> SendFailure.unreachable("The end of its receipts can't be read"))
                .offset();
        Uuid id = cluster.read(partition.topic()).id();
        lock.lockInterruptibly();
        try {
            if (!id.equals(topicId)) {
                topicId = id;
                next = 0;
                offsets.clear();
            }
            next = scan(next, end, record -> offsets.put(record.key(), record.offset()));
            Long offset = offsets.get(transactionalId);
            return offset == null ? new byte[0] : valueAt(offset);
        } catch (RuntimeException e) {
            disconnect();
            throw e;
        } finally {
            lock.unlock();
        }
    }

    /** Closes the consumer. If a read is under way, this wakes it, and the reading thread closes the consumer. */
    @Override
    public void close() {
        if (lock.tryLock()) {
            try {
                disconnect();
            } finally {
                lock.unlock();
            }
        } else {
            Optional.ofNullable(consumer).ifPresent(KafkaConsumer::wakeup);
        }
    }

    private byte[] valueAt(long offset) {
        List<byte[]> found = new ArrayList<>();
        scan(offset, offset + 1, record -> {
            if (record.offset() == offset) {
                found.add(requireNonNullElse(record.value(), new byte[0]));
            }
        });
        return found.stream()
                .findAny()
                .orElseThrow(() -> SendFailure.unreachable("Another publisher has replaced its receipt"));
    }

    /** Returns the offset that it has reached, which may be beyond the end. */
    private long scan(long from, long end, Consumer<ConsumerRecord<String, byte[]>> action) {
        if (from >= end) {
            return from;
        }
        KafkaConsumer<String, byte[]> reader = requireNonNullElseGet(
                consumer, () -> new KafkaConsumer<>(config, new StringDeserializer(), new ByteArrayDeserializer()));
        consumer = reader;
        if (reader.assignment().isEmpty()) {
            reader.assign(List.of(partition));
        }
        reader.seek(partition, from);
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (reader.position(partition) < end) {
            if (System.nanoTime() - deadline > 0) {
                throw SendFailure.unreachable("An open transaction in " + partition.topic() + " hides its receipt");
            }
            reader.poll(POLL).forEach(action);
        }
        return reader.position(partition);
    }

    private void disconnect() {
        KafkaConsumer<String, byte[]> closing = consumer;
        consumer = null;
        if (closing != null) {
            // Clear the interrupt for the moment, because an interrupted thread can't close the consumer.
            boolean interrupted = Thread.interrupted();
            closing.close(CloseOptions.timeout(Duration.ZERO));
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
