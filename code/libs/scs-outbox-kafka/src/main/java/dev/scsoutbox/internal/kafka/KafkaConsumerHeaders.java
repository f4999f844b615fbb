package dev.scsoutbox.internal.kafka;

import dev.scsoutbox.internal.binder.ConsumerHeaders;
import java.util.List;
import java.util.Map;
import org.springframework.kafka.support.KafkaHeaders;

/**
 * Removes the headers in which Kafka's consumer passes its own objects, such as the acknowledgment, which can't be
 * stored.
 */
final class KafkaConsumerHeaders implements ConsumerHeaders {

    private static final List<String> HANDLES = List.of(
            KafkaHeaders.ACKNOWLEDGMENT,
            KafkaHeaders.BATCH_CONVERTED_HEADERS,
            KafkaHeaders.CONSUMER,
            KafkaHeaders.RAW_DATA,
            KafkaHeaders.NATIVE_HEADERS);

    @Override
    public void makeStorable(Map<String, Object> headers) {
        HANDLES.forEach(headers::remove);
    }
}
