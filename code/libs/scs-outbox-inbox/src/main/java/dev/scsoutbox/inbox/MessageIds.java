package dev.scsoutbox.inbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.scsoutbox.OutboxMessage;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;
import org.springframework.core.AttributeAccessor;
import org.springframework.integration.kafka.inbound.KafkaInboundEndpoint;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.messaging.Message;
import org.springframework.messaging.MessageHeaders;
import org.springframework.util.StringUtils;

/** Finds the key of a binding's messages. */
record MessageIds(String group, String destination, InboxProperties properties) {

    /** Null for a message without an id, if such are processed. */
    @Nullable
    InboxKey keyOf(Message<?> message) {
        MessageHeaders headers = message.getHeaders();
        String origin = text(headers.get(OutboxMessage.DESTINATION_HEADER));
        String source = source(headers, origin);
        Object id = id(headers);
        // Spring Cloud Stream copies an input's headers to the output, so a service without an outbox passes the id on.
        boolean inherited =
                properties.idHeader().equals(OutboxMessage.ID_HEADER) && !origin.isEmpty() && !origin.equals(source);
        if (id != null && !inherited) {
            return new InboxKey(group, source, InboxKey.text(id));
        }
        if (properties.missingId() == InboxProperties.MissingId.FAIL) {
            throw new IllegalArgumentException(
                    "The message has no header %s of its own, and scs-outbox.inbox.missing-id is fail."
                            .formatted(properties.idHeader()));
        }
        return null;
    }

    /** A message that is sent back to a queue comes through the nameless exchange, and the declared name lacks the prefix. */
    private String source(MessageHeaders headers, String origin) {
        String received = text(headers.getOrDefault("kafka_receivedTopic", headers.get("amqp_receivedExchange")));
        if (!received.isEmpty()) {
            return received;
        }
        return Stream.of(StringUtils.tokenizeToStringArray(destination, ",")).anyMatch(origin::endsWith)
                ? origin
                : destination;
    }

    private @Nullable Object id(MessageHeaders headers) {
        if (!properties.idHeader().equals(MessageHeaders.ID)) {
            return headers.get(properties.idHeader());
        }
        // Spring gives each delivery a new header of this name, so only the record has the sender's.
        return headers.containsKey("kafka_receivedTopic") ? KafkaRecords.header(MessageHeaders.ID) : null;
    }

    private static String text(@Nullable Object value) {
        return value instanceof byte[] bytes ? new String(bytes, UTF_8) : Objects.toString(value, "");
    }

    /** Apart, because Kafka is optional. */
    private static final class KafkaRecords {

        static byte @Nullable [] header(String name) {
            AttributeAccessor delivery = KafkaInboundEndpoint.ATTRIBUTES_HOLDER.get();
            if (delivery == null
                    || !(delivery.getAttribute(KafkaHeaders.RAW_DATA) instanceof ConsumerRecord<?, ?> record)) {
                throw new IllegalStateException(
                        "This binding doesn't show its records, so the header id can't be read. Use another name for it.");
            }
            Header header = record.headers().lastHeader(name);
            return header != null ? header.value() : null;
        }
    }
}
