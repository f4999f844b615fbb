package dev.scsoutbox.internal.kafka;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.internal.binder.Delivery;
import dev.scsoutbox.internal.binder.SendFailure;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Gives each record of one send a partition that exists and that is the same on every attempt. */
final class Partitions {

    /** Keyless neighbours share a partition, which fills batches as the client's sticky choice would. */
    private static final int BLOCK = 64;

    private final PooledProducer producer;
    private final boolean ignoresKeys;
    private String topic = "";
    private int count = 1;

    Partitions(PooledProducer producer, boolean ignoresKeys) {
        this.producer = producer;
        this.ignoresKeys = ignoresKeys;
    }

    /** The partition count of the latest record's topic. */
    int count() {
        return count;
    }

    ProducerRecord<Object, Object> recordFor(KafkaRoute route, Delivery delivery) {
        OutboxMessage message = delivery.message();
        // Left to the client, a keyless record's retry could land behind its successor on another partition.
        ProducerRecord<Object, Object> record = route.records()
                .create(
                        message,
                        message.getId(),
                        message.getDestination(),
                        (name, key) -> key != null && !ignoresKeys
                                ? null
                                : Integer.valueOf(Math.floorMod(spread(delivery.position()), countOf(name))));
        int partitions = countOf(record.topic());
        if (record.partition() != null && record.partition() >= partitions) {
            // The client would wait a minute for it, and hold up the whole destination.
            producer.retire();
            throw SendFailure.refused(
                    "It names a partition that its topic, which has %d, lacks.".formatted(partitions));
        }
        RecordFactory.trace(record.headers(), delivery.traceHeaders());
        return record;
    }

    /** Hashed, because a store's positions may advance in strides that share a factor with the partition count. */
    private static long spread(long position) {
        return (Math.floorDiv(position, BLOCK) * 0x9E3779B97F4A7C15L) >>> 32;
    }

    private int countOf(String name) {
        if (!name.equals(topic)) {
            count = producer.get().partitionsFor(name).size();
            topic = name;
        }
        return count;
    }
}
