package dev.scsoutbox.internal.kafka;

import dev.scsoutbox.internal.binder.ConsumerHeaders;
import java.util.List;
import java.util.Map;
import org.springframework.kafka.support.KafkaHeaders;

/** Drops the handles that Kafka's consumer puts on a message. */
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
