package dev.scsoutbox.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.scsoutbox.internal.codec.RowHead.Flag;
import dev.scsoutbox.internal.serialization.CodecException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A row that begins with a {@link RowHead}. */
final class CurrentRow implements RowContent {

    private final MessageCodec codec;
    private final Engines engines;
    private final String destination;
    private final String json;
    private final byte[] body;
    private final RowHead head;

    private @Nullable Object keyObject;
    private @Nullable Object valueObject;

    CurrentRow(MessageCodec codec, Engines engines, String destination, String headers, byte[] payload) {
        this.codec = codec;
        this.engines = engines;
        this.destination = destination;
        this.json = headers;
        this.body = payload;
        try {
            this.head = RowHead.read(headers);
        } catch (RuntimeException e) {
            throw CodecException.of("The record can't be read", e);
        }
    }

    @Override
    public Origin origin() {
        return new Origin(
                head.binder(), head.has(Flag.DECLARED), head.has(Flag.REROUTED), head.has(Flag.FOR_CDC), head.needs());
    }

    @Override
    public String binder() {
        return head.binder();
    }

    @Override
    public boolean isTheOriginals() {
        return false;
    }

    @Override
    public @Nullable TraceContext trace() {
        return head.trace();
    }

    @Override
    public String engine() {
        return isObjectInPayload() ? requireNonNull(head.valueObject()).engine() : Engines.NONE;
    }

    @Override
    public byte[] groupKey() {
        return head.has(Flag.KEYLESS) ? new byte[0] : keyByValue();
    }

    @Override
    public byte[] searchKey() {
        return head.has(Flag.KEY_IS_OBJECT) && head.key() != null ? head.key() : keyByValue();
    }

    @Override
    public Map<String, Object> headers() {
        return withTheRecords(codec.decodeHeaders(json, false).values());
    }

    @Override
    public Map<String, Object> readableHeaders() {
        return withTheRecords(codec.decodeHeaders(json, true).values());
    }

    @Override
    public Object payload() {
        if (isObjectInPayload()) {
            return requireNonNull(valueObject());
        }
        if (head.has(Flag.NULL_VALUE)) {
            return MessageCodec.tombstone();
        }
        Object plain = head.has(Flag.VALUE_IS_TEXT) ? new String(body, UTF_8) : body;
        try {
            return requireNonNullElse(valueObject(), plain);
        } catch (CodecException onlyACopy) {
            return plain;
        }
    }

    @Override
    public @Nullable BrokerRecord record() {
        if (head.protocol() == RowHead.UNFINISHED) {
            return null;
        }
        List<BrokerRecord.Header> headers = new ArrayList<>(head.headers().size());
        head.headers().forEach(header -> headers.add(header.wire()));
        boolean late = head.has(Flag.LATE_VALUE);
        return new BrokerRecord(
                head.protocol(),
                destination,
                head.partition(),
                head.timestamp(),
                new BrokerRecord.Part(head.key(), keyObject(), head.has(Flag.LATE_KEY)),
                new BrokerRecord.Part(
                        late || head.has(Flag.NULL_VALUE) ? null : body,
                        needsValueObject() ? valueObject() : null,
                        late),
                headers,
                head.properties());
    }

    @Override
    public Optional<String> outdatedClass() {
        return outdated(head.keyObject(), keyObject())
                .or(() -> needsValueObject() ? outdated(head.valueObject(), valueObject()) : Optional.empty());
    }

    private static Optional<String> outdated(@Nullable StoredObject stored, @Nullable Object read) {
        return stored == null
                        || read == null
                        || stored.shape().isEmpty()
                        || Shapes.of(read).containsAll(stored.shape())
                ? Optional.empty()
                : Optional.of(read.getClass().getName());
    }

    private byte[] keyByValue() {
        return head.groupKey() != null ? head.groupKey() : requireNonNullElse(head.key(), new byte[0]);
    }

    private boolean isObjectInPayload() {
        return head.protocol() == RowHead.UNFINISHED || head.has(Flag.LATE_VALUE);
    }

    private boolean needsValueObject() {
        return isObjectInPayload() || head.has(Flag.FOR_PARTITIONER);
    }

    private @Nullable Object keyObject() {
        StoredObject stored = head.keyObject();
        if (keyObject == null && stored != null) {
            keyObject = engines.read(stored.engine(), stored.bytes(), "The key");
        }
        return keyObject;
    }

    private @Nullable Object valueObject() {
        StoredObject stored = head.valueObject();
        if (valueObject == null && stored != null) {
            valueObject = engines.read(stored.engine(), isObjectInPayload() ? body : stored.bytes(), "The payload");
        }
        return valueObject;
    }

    private Map<String, Object> withTheRecords(Map<String, Object> headers) {
        for (RowHead.Header header : head.headers()) {
            byte[] value = header.wire().value();
            if (header.form() != RowHead.Form.RECORD_ONLY && value != null) {
                headers.put(
                        header.wire().name(), header.form() == RowHead.Form.TEXT ? new String(value, UTF_8) : value);
            }
        }
        byte[] key = head.key();
        if (key != null && (head.has(Flag.KEY_IS_TEXT) || head.has(Flag.KEY_IS_BYTES))) {
            headers.put(GroupKeys.HEADER, head.has(Flag.KEY_IS_TEXT) ? new String(key, UTF_8) : key);
        }
        return headers;
    }
}
