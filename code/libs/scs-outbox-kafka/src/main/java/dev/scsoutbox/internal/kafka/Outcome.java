package dev.scsoutbox.internal.kafka;

import dev.scsoutbox.internal.binder.Delivery;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.jspecify.annotations.Nullable;

/** What became of a record that a producer took: it has either its metadata or an error. */
record Outcome(
        Delivery delivery,
        ProducerRecord<byte[], byte[]> record,
        @Nullable RecordMetadata metadata,
        @Nullable Exception error) {}
