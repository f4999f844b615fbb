package dev.scsoutbox.inbox;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.springframework.core.AttributeAccessor;
import org.springframework.integration.kafka.inbound.KafkaInboundEndpoint;
import org.springframework.kafka.listener.BatchListenerFailedException;
import org.springframework.kafka.support.KafkaHeaders;

/** The inbox's code that needs Kafka's classes. It is kept apart because Kafka is an optional dependency. */
final class KafkaInputs {
    private KafkaInputs() {}

    /** The headers of a record in the current delivery, as the broker has them. */
    static Map<String, Object> rawHeaders(int index) {
        AttributeAccessor delivery = KafkaInboundEndpoint.ATTRIBUTES_HOLDER.get();
        Object data = delivery != null ? delivery.getAttribute(KafkaHeaders.RAW_DATA) : null;
        if (!((data instanceof List<?> batch ? batch.get(index) : data) instanceof ConsumerRecord<?, ?> record)) {
            throw new IllegalStateException(
                    "This binding doesn't show its records, so the header id can't be read. Use another name for it.");
        }
        return toMap(record.headers());
    }

    static Map<String, Object> toMap(Object headers) {
        Map<String, Object> map = new HashMap<>();
        for (Header header : (Headers) headers) {
            map.put(header.key(), header.value());
        }
        return map;
    }

    /**
     * The container takes a {@link BatchListenerFailedException} to mean that the records before its index are done, and commits
     * their offsets. But their work was rolled back with the rest, so it must see an ordinary failure.
     */
    static RuntimeException asFailureOfTheWholeBatch(RuntimeException failure) {
        RuntimeException shown = failure;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof BatchListenerFailedException) {
                shown = new IllegalStateException(
                        "A record failed, and the whole batch was rolled back", cause.getCause());
                shown.addSuppressed(failure);
            }
        }
        return shown;
    }
}
