package dev.scsoutbox.inbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.scsoutbox.OutboxMessage;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.core.log.LogFormatUtils;
import org.springframework.messaging.MessageHeaders;
import org.springframework.util.StringUtils;

/** Finds the keys of a binding's records, and says once in the log why some have none. */
final class MessageIds {
    private static final Log logger = LogFactory.getLog(MessageIds.class);

    private final String binding;
    private final String group;
    private final String destination;
    private final InboxProperties properties;
    private final String otherSpelling;
    private final AtomicBoolean saidMissing = new AtomicBoolean();
    private final AtomicBoolean saidMismatch = new AtomicBoolean();

    MessageIds(String binding, String group, String destination, InboxProperties properties) {
        this.binding = LogFormatUtils.formatValue(binding, -1, true);
        this.group = group;
        this.destination = destination;
        this.properties = properties;
        // The CloudEvents binding for Kafka says ce_id, and Spring writes ce-id.
        String header = properties.idHeader();
        this.otherSpelling = header.equals("ce_id") ? "ce-id" : header.equals("ce-id") ? "ce_id" : header;
    }

    /**
     * Returns a record's key. For a record without an id of its own, it returns null or throws, as {@code missing-id}
     * says.
     */
    @Nullable
    InboxKey keyOf(Input input, int index) {
        Map<String, ?> headers = input.records().get(index);
        String origin = text(headers.get(OutboxMessage.DESTINATION_HEADER));
        String source = source(headers, origin);
        Object id = id(headers, index);
        // Spring Cloud Stream copies an input's headers to the output, so a service without an outbox passes the id on.
        boolean inherited =
                properties.idHeader().equals(OutboxMessage.ID_HEADER) && !origin.isEmpty() && !origin.equals(source);
        if (id != null && !inherited) {
            return new InboxKey(group, source, InboxKey.text(id));
        }
        if (id != null && !saidMismatch.getAndSet(true)) {
            logger.warn(
                    "Binding %s gets messages from %s whose ids were given for another destination, so it can't deduplicate them. If this is a mirrored topic, list its prefix in scs-outbox.inbox.mirror-prefixes"
                            .formatted(binding, LogFormatUtils.formatValue(source, -1, true)));
        } else if (id == null && !saidMissing.getAndSet(true)) {
            logger.warn(
                    "Binding %s gets messages without the header %s, so it can't deduplicate them. Name the header that has their id in scs-outbox.inbox.id-header"
                            .formatted(binding, LogFormatUtils.formatValue(properties.idHeader(), -1, true)));
        }
        if (properties.missingId() == InboxProperties.MissingId.FAIL) {
            throw new IllegalArgumentException(
                    "The message has no header %s of its own, and scs-outbox.inbox.missing-id is fail."
                            .formatted(properties.idHeader()));
        }
        return null;
    }

    /**
     * Returns the topic or exchange that a record came from. A RabbitMQ message that was sent back to its queue comes
     * through the nameless exchange, so the binding's declared destination is used instead. That name lacks the
     * binder's prefix, so the message's {@code origin} is preferred if it ends with the declared name.
     */
    private String source(Map<String, ?> headers, String origin) {
        String received =
                text(headers.get(headers.containsKey(Input.KAFKA_TOPIC) ? Input.KAFKA_TOPIC : "amqp_receivedExchange"));
        if (!received.isEmpty()) {
            return firstTopic(received, origin);
        }
        return Stream.of(StringUtils.tokenizeToStringArray(destination, ",")).anyMatch(origin::endsWith)
                ? origin
                : destination;
    }

    /** Returns a mirrored topic's original name, by removing the prefix that each mirror on the way has added. */
    private String firstTopic(String topic, String origin) {
        return properties.mirrorPrefixes().stream()
                .filter(prefix -> topic.startsWith(prefix) && !topic.equals(origin))
                .max(Comparator.comparingInt(String::length))
                .map(prefix -> firstTopic(topic.substring(prefix.length()), origin))
                .orElse(topic);
    }

    private @Nullable Object id(Map<String, ?> headers, int index) {
        if (!properties.idHeader().equals(MessageHeaders.ID)) {
            return headers.get(headers.containsKey(properties.idHeader()) ? properties.idHeader() : otherSpelling);
        }
        // Spring overwrites the header "id" on each delivery, so only the raw Kafka record has the sender's value.
        return headers.containsKey(Input.KAFKA_TOPIC)
                ? KafkaInputs.rawHeaders(index).get(MessageHeaders.ID)
                : null;
    }

    private static String text(@Nullable Object value) {
        return value instanceof byte[] bytes ? new String(bytes, UTF_8) : Objects.toString(value, "");
    }
}
