package dev.scsoutbox.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.scsoutbox.internal.store.Appointment;
import java.lang.reflect.Proxy;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.springframework.kafka.core.KafkaOperations;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.support.SendResult;
import org.springframework.messaging.Message;
import org.springframework.messaging.support.MessageBuilder;

/** A template whose sends are stored in the outbox. Its producer is a stand-in, which hands each record to a {@link TemplateCapture}. */
final class OutboxKafkaTemplate extends KafkaTemplate<Object, Object> {

    /** The bean's qualifier, and the binding that its rows name. */
    static final String NAME = "outboxKafkaTemplate";

    OutboxKafkaTemplate(Supplier<TemplateCapture> captures) {
        super(() -> standIn(captures));
    }

    /**
     * Converts the two scheduling headers to bytes first. The header mapper would otherwise write an {@code Instant} as
     * JSON, and list both headers in the record's header of types.
     */
    @Override
    public CompletableFuture<SendResult<Object, Object>> send(Message<?> message) {
        MessageBuilder<?> plain = MessageBuilder.fromMessage(message);
        message.getHeaders().forEach((name, value) -> {
            if (Appointment.isHeader(name) && (value instanceof Instant || value instanceof String)) {
                plain.setHeader(name, value.toString().getBytes(UTF_8));
            }
        });
        return super.send(plain.build());
    }

    @Override
    public <T> @Nullable T executeInTransaction(KafkaOperations.OperationsCallback<Object, Object, T> callback) {
        throw noTransactions();
    }

    @Override
    public void sendOffsetsToTransaction(Map<TopicPartition, OffsetAndMetadata> offsets, ConsumerGroupMetadata group) {
        throw noTransactions();
    }

    private static IllegalStateException noTransactions() {
        return new IllegalStateException(
                NAME
                        + " joins the database's transaction, and has none of Kafka's. Use @Transactional, and scs-outbox.kafka.exactly-once if consumers must see no duplicate.");
    }

    @SuppressWarnings("unchecked") // The proxy has the producer's own interface.
    private static Producer<Object, Object> standIn(Supplier<TemplateCapture> captures) {
        return (Producer<Object, Object>) Proxy.newProxyInstance(
                Producer.class.getClassLoader(),
                new Class<?>[] {Producer.class},
                (proxy, method, arguments) -> switch (method.getName()) {
                    case "send" -> {
                        ProducerRecord<Object, Object> record = (ProducerRecord<Object, Object>) arguments[0];
                        captures.get().store(record);
                        RecordMetadata metadata = new RecordMetadata(
                                new TopicPartition(
                                        record.topic(),
                                        requireNonNullElse(record.partition(), RecordMetadata.UNKNOWN_PARTITION)),
                                -1,
                                0,
                                requireNonNullElse(record.timestamp(), -1L),
                                -1,
                                -1);
                        if (arguments.length > 1 && arguments[1] instanceof Callback callback) {
                            callback.onCompletion(metadata, null);
                        }
                        yield CompletableFuture.completedFuture(metadata);
                    }
                    case "flush", "close" -> null;
                    case "toString" -> NAME;
                    default ->
                        throw new UnsupportedOperationException(NAME + " only stores records, and has no "
                                + method.getName() + ". Ask Spring Boot's own template.");
                });
    }
}
