package dev.scsoutbox.internal.codec;

import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A row of format 0.1, or of the original. It has only the message, whose record the relay builds. */
record EarlierRow(MessageCodec codec, MessageCodec.Envelope envelope, byte[] body) implements RowContent {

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
