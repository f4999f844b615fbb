package dev.scsoutbox.inbox;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.springframework.messaging.Message;
import org.springframework.messaging.MessageHeaders;
import org.springframework.messaging.support.GenericMessage;

/** What a binder delivers at once: one record, or a batch whose payload and headers are lists. */
record Input(Message<?> message, List<Map<String, ?>> records, boolean isBatch) {
    static final String KAFKA_TOPIC = "kafka_receivedTopic";
    private static final String RABBIT_HEADERS = "amqp_batchedHeaders";

    static Input of(Message<?> message, boolean batchMode) {
        MessageHeaders headers = message.getHeaders();
        if (batchMode
                && message.getPayload() instanceof List<?> payloads
                && (headers.get(KAFKA_TOPIC) instanceof List || headers.containsKey(RABBIT_HEADERS))) {
            return new Input(
                    message,
                    IntStream.range(0, payloads.size())
                            .<Map<String, ?>>mapToObj(index -> headersOf(headers, index))
                            .toList(),
                    true);
        }
        return new Input(message, List.of(headers), false);
    }

    /**
     * Returns the message with only the records at these indexes, in both its payload and its per-record header lists.
     */
    Message<?> only(List<Integer> indexes) {
        if (indexes.size() == records.size()) {
            return message;
        }
        Map<String, Object> headers = new HashMap<>(message.getHeaders());
        headers.replaceAll((name, value) -> (name.startsWith("kafka_") || name.equals(RABBIT_HEADERS))
                        && value instanceof List<?> list
                        && list.size() == records.size()
                ? pick(list, indexes)
                : value);
        return new GenericMessage<>(pick((List<?>) message.getPayload(), indexes), headers);
    }

    private static List<?> pick(List<?> list, List<Integer> indexes) {
        return indexes.stream().map(list::get).collect(Collectors.toCollection(ArrayList::new));
    }

    private static Map<String, ?> headersOf(MessageHeaders batch, int index) {
        Map<String, Object> headers = new HashMap<>();
        if (batch.getOrDefault("kafka_batchConvertedHeaders", batch.get(RABBIT_HEADERS)) instanceof List<?> all
                && all.get(index) instanceof Map<?, ?> own) {
            own.forEach((name, value) -> headers.put(name.toString(), value));
        } else if (batch.get("kafka_nativeHeaders") instanceof List<?> all) {
            headers.putAll(KafkaInputs.toMap(all.get(index)));
        }
        if (batch.get(KAFKA_TOPIC) instanceof List<?> topics) {
            headers.put(KAFKA_TOPIC, topics.get(index));
        }
        return headers;
    }
}
