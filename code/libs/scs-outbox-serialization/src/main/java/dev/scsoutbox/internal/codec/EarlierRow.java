package dev.scsoutbox.internal.codec;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A row of format 0.1, or of InditexTech's scs-outbox. It has only the message, whose record the relay builds. */
record EarlierRow(MessageCodec codec, MessageCodec.Envelope envelope, byte[] body) implements RowContent {

    /**
     * The headers that may hold the key, in order: Kafka's key, that key as Spring Cloud Stream evaluates it before
     * conversion, and the two forms of a routing key.
     */
    private static final List<String> KEY_HEADERS =
            List.of(GroupKeys.HEADER, "scst_messageKey", "amqp_outboxRoutingKey", "scst_routingKey");

    EarlierRow {
        if (envelope.trace() != null) {
            envelope.values().keySet().removeIf(envelope.trace()::replaces);
        }
    }

    @Override
    public @Nullable Origin origin() {
        return null;
    }

    @Override
    public @Nullable String binder() {
        return envelope.binder();
    }

    @Override
    public boolean isTheOriginals() {
        return envelope.original();
    }

    @Override
    public @Nullable TraceContext trace() {
        return envelope.trace();
    }

    @Override
    public String engine() {
        return envelope.engine();
    }

    @Override
    public byte[] groupKey() {
        return GroupKeys.of(headers().get(GroupKeys.HEADER));
    }

    @Override
    public byte[] searchKey() {
        return GroupKeys.of(KEY_HEADERS.stream()
                .map(headers()::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null));
    }

    @Override
    public Map<String, Object> headers() {
        return envelope.values();
    }

    @Override
    public Map<String, Object> readableHeaders() {
        return headers();
    }

    @Override
    public Object payload() {
        return codec.decodePayload(envelope, body);
    }

    @Override
    public @Nullable BrokerRecord record() {
        return null;
    }

    @Override
    public Optional<String> outdatedClass() {
        return Optional.empty();
    }
}
