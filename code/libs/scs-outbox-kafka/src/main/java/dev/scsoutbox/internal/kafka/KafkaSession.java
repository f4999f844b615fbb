package dev.scsoutbox.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.scsoutbox.internal.binder.Delivery;
import dev.scsoutbox.internal.binder.Fencing;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** The life of one transactional producer. Between sends the producer rests in a pool, which may close it to make room. */
record KafkaSession(
        KafkaSender sender, PooledProducer producer, KafkaCluster cluster, String id, Optional<String> lacksForReceipts)
        implements Fencing.Session {

    @Override
    public boolean isOpen() {
        return producer.isReusable();
    }

    @Override
    public byte[] readReceipt() {
        try {
            return cluster.receipts().read(id);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw KafkaFailures.classify(e);
        } catch (RuntimeException e) {
            throw KafkaFailures.classify(e);
        }
    }

    @Override
    public boolean send(
            List<Delivery> deliveries, BooleanSupplier permitted, Function<Collection<Delivery>, byte[]> receipt) {
        TopicPartition receipts = cluster.receiptTopic().partition();
        return sender.sendInTransaction(
                producer,
                deliveries,
                permitted,
                sent -> lacksForReceipts.isPresent()
                        ? Optional.empty()
                        : Optional.of(new ProducerRecord<>(
                                receipts.topic(), receipts.partition(), id.getBytes(UTF_8), receipt.apply(sent))));
    }

    @Override
    public void close() {
        sender.discard(producer);
    }
}
