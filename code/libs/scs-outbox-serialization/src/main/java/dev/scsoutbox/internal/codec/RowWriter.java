package dev.scsoutbox.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.scsoutbox.internal.codec.RowHead.Flag;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Encodes one message. What the record already has is not stored again: not the payload, the key, or a header's value. */
final class RowWriter {

    private static final byte[] EMPTY = new byte[0];

    private final MessageCodec codec;
    private final Engines engines;
    private final Origin origin;
    private final @Nullable TraceContext trace;
    private final Set<Flag> flags = EnumSet.noneOf(Flag.class);

    RowWriter(MessageCodec codec, Engines engines, Origin origin, @Nullable TraceContext trace) {
        this.codec = codec;
        this.engines = engines;
        this.origin = origin;
        this.trace = trace;
        set(Flag.DECLARED, origin.declared());
        set(Flag.REROUTED, origin.rerouted());
        set(Flag.FOR_CDC, origin.forCdc());
    }

    /** For a message that the relay will hand to its binder, so all of it must be storable. */
    MessageCodec.Encoded unfinished(Map<String, Object> headers, Object payload) {
        StoredObject stored = engines.store(payload, "The payload");
        RowHead head = new RowHead(
                flags,
                origin.binder(),
                RowHead.UNFINISHED,
                BrokerRecord.UNSET,
                BrokerRecord.UNSET,
                null,
                List.of(),
                trace,
                EMPTY,
                origin.needs(),
                groupKey(headers.get(GroupKeys.HEADER), null),
                null,
                inPayload(stored));
        return new MessageCodec.Encoded(head.before(codec.encodeHeaders(headers, false)), stored.bytes());
    }

    MessageCodec.Encoded finished(
            Map<String, Object> headers, Object payload, BrokerRecord record, boolean keepsPayload) {
        BrokerRecord.Part key = record.key();
        BrokerRecord.Part value = record.value();
        Map<String, Object> others = new LinkedHashMap<>(headers);
        List<RowHead.Header> wire = new ArrayList<>();
        for (BrokerRecord.Header header : record.headers()) {
            wire.add(new RowHead.Header(take(others, header.name(), header.value()), header));
        }
        RowHead.Form keyForm = take(others, GroupKeys.HEADER, key.bytes());
        set(Flag.KEY_IS_TEXT, keyForm == RowHead.Form.TEXT);
        set(Flag.KEY_IS_BYTES, keyForm == RowHead.Form.BYTES);
        set(Flag.LATE_KEY, key.late());
        set(Flag.LATE_VALUE, value.late());
        set(Flag.NULL_VALUE, !value.late() && value.bytes() == null);
        set(Flag.FOR_PARTITIONER, !value.late() && value.object() != null);
        RowHead.Form payloadForm = formOf(payload, value.bytes());
        set(Flag.VALUE_IS_TEXT, payloadForm == RowHead.Form.TEXT);

        StoredObject valueObject = store(value, "The payload");
        if (valueObject == null && keepsPayload && payloadForm == RowHead.Form.RECORD_ONLY && value.bytes() != null) {
            valueObject = engines.storeIfPossible(payload);
        }
        byte[] body = value.late() ? requireNonNull(valueObject).bytes() : requireNonNullElse(value.bytes(), EMPTY);
        RowHead head = new RowHead(
                flags,
                origin.binder(),
                record.protocol(),
                record.partition(),
                record.timestamp(),
                key.bytes(),
                wire,
                trace,
                record.properties(),
                origin.needs(),
                groupKey(headers.get(GroupKeys.HEADER), key.bytes()),
                store(key, "The key"),
                value.late() ? inPayload(requireNonNull(valueObject)) : valueObject);
        return new MessageCodec.Encoded(head.before(codec.encodeHeaders(others, true)), body);
    }

    /**
     * Returns the group key to store, or null if the record's own key will do. A key object is first stored and read
     * back, so that fields in which it caches values don't affect its group.
     */
    private byte @Nullable [] groupKey(@Nullable Object key, byte @Nullable [] serialized) {
        set(Flag.KEYLESS, key == null);
        boolean isObject = key != null && !GroupKeys.isPlain(key);
        set(Flag.KEY_IS_OBJECT, isObject);
        Object stable = key != null && isObject ? engines.copyIfPossible(key) : key;
        if (stable == null) {
            return null;
        }
        byte[] bytes = GroupKeys.of(stable);
        return Arrays.equals(bytes, serialized) ? null : bytes;
    }

    private @Nullable StoredObject store(BrokerRecord.Part part, String what) {
        Object object = part.object();
        if (object == null) {
            return null;
        }
        return part.late() ? engines.store(object, what) : engines.storeIfPossible(object);
    }

    private void set(Flag flag, boolean on) {
        if (on) {
            flags.add(flag);
        }
    }

    /** Returns the object without its bytes, which are stored in the column {@code PAYLOAD} instead. */
    private static StoredObject inPayload(StoredObject object) {
        return new StoredObject(object.engine(), EMPTY, object.shape());
    }

    /**
     * Removes a header from the message's headers if it can be restored from these bytes, and returns the form to
     * restore it in.
     */
    private static RowHead.Form take(Map<String, Object> headers, String name, byte @Nullable [] bytes) {
        RowHead.Form form = formOf(headers.get(name), bytes);
        if (form != RowHead.Form.RECORD_ONLY) {
            headers.remove(name);
        }
        return form;
    }

    private static RowHead.Form formOf(@Nullable Object value, byte @Nullable [] bytes) {
        if (value instanceof byte[] own && Arrays.equals(own, bytes)) {
            return RowHead.Form.BYTES;
        }
        return bytes != null && value instanceof String text && text.equals(new String(bytes, UTF_8))
                ? RowHead.Form.TEXT
                : RowHead.Form.RECORD_ONLY;
    }
}
