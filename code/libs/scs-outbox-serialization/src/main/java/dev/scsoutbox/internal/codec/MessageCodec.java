package dev.scsoutbox.internal.codec;

import static java.util.Objects.requireNonNullElse;

import dev.scsoutbox.internal.serialization.CodecException;
import dev.scsoutbox.serialization.JavaSerialization;
import dev.scsoutbox.serialization.SerializationEngine;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.core.log.LogFormatUtils;
import org.springframework.util.ClassUtils;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.core.util.JsonRecyclerPools;
import tools.jackson.databind.json.JsonMapper;

/**
 * Converts between a message and its stored form: a JSON object that begins with the finished record, and the value's bytes.
 * It also reads the rows of format 0.1 and of InditexTech's scs-outbox, which have no record.
 */
public final class MessageCodec {

    private static final String RESERVED = "scs-outbox-";
    static final String RECORD = RESERVED + "record";
    private static final String ENGINE = RESERVED + "serialization-engine";
    private static final String TYPES = RESERVED + "types";
    private static final String BINDER = RESERVED + "binder";
    private static final String TRACE = RESERVED + "trace";
    private static final String TOMBSTONE = RESERVED + "tombstone";

    /**
     * A prefix for a caller's header whose name looks reserved, so that the header can't change how the row is read.
     */
    private static final String ESCAPE = RESERVED + "header-";

    private static final String KAFKA_NULL = "org.springframework.kafka.support.KafkaNull";

    // Writes only ASCII, which survives any database character set. Jackson's length limits are lifted, because a
    // message's size is limited elsewhere.
    private static final JsonMapper JSON = JsonMapper.builder(JsonFactory.builder()
                    .recyclerPool(JsonRecyclerPools.threadLocalPool())
                    .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNameLength(Integer.MAX_VALUE)
                            .maxStringLength(Integer.MAX_VALUE)
                            .build())
                    .build())
            .build();

    private final Engines engines;

    /** Writes with the first engine, and reads with whichever one a row names. */
    public MessageCodec(SerializationEngine engine, Collection<? extends SerializationEngine> others) {
        this.engines = new Engines(engine, others);
    }

    /** A message as it is stored. The headers are ASCII, so their length is their size. */
    public record Encoded(String headers, byte[] payload) {}

    /**
     * What a row's headers say.
     *
     * @param values the message's headers, in a map that the caller may change
     * @param engine the engine that wrote the payload, or {@code none}
     * @param binder the binder that the send named, if any
     * @param trace the span of its capture, if that was traced
     * @param tombstone whether the payload stands for Kafka's null
     * @param original whether InditexTech's scs-outbox wrote the row
     */
    record Envelope(
            Map<String, Object> values,
            String engine,
            @Nullable String binder,
            @Nullable TraceContext trace,
            boolean tombstone,
            boolean original) {}

    /** Whether the application's own engine wants to store this value, which then stays an object until it is sent. */
    public boolean isForTheUsersEngine(Object value) {
        return engines.isForTheUsers(value);
    }

    /**
     * Encodes a message with its record.
     *
     * @param keepsPayload whether to also store a copy of the payload, if it can't be recovered from the record's value
     */
    public Encoded encode(
            Map<String, Object> headers,
            Object payload,
            BrokerRecord record,
            Origin origin,
            @Nullable TraceContext trace,
            boolean keepsPayload) {
        return new RowWriter(this, engines, origin, trace).finished(headers, payload, record, keepsPayload);
    }

    /** Encodes a message whose record only its binder can build. */
    public Encoded encode(Map<String, Object> headers, Object payload, Origin origin, @Nullable TraceContext trace) {
        return new RowWriter(this, engines, origin, trace).unfinished(headers, payload);
    }

    public RowContent decode(String destination, String headers, byte[] payload) {
        return decode(destination, headers, payload, false);
    }

    private RowContent decode(String destination, String headers, byte[] payload, boolean lenient) {
        return headers.startsWith(RowHead.PREFIX)
                ? new CurrentRow(this, engines, destination, headers, payload)
                : new EarlierRow(this, decodeHeaders(headers, lenient), payload);
    }

    /** A row's {@link RowContent#searchKey}, even if its other headers can't be read. It is empty if the key can't. */
    public byte[] searchKey(String headers) {
        try {
            return decode("", headers, new byte[0], true).searchKey();
        } catch (CodecException unreadable) {
            return new byte[0];
        }
    }

    /** The key of a message with these headers, as {@link RowContent#groupKey} gives it. */
    public static byte[] groupKey(Map<String, Object> headers) {
        return GroupKeys.of(headers.get(GroupKeys.HEADER));
    }

    /**
     * Writes headers as JSON. If {@code lenient} is set, a value that no engine can store is left out instead of
     * throwing.
     */
    String encodeHeaders(Map<String, Object> headers, boolean lenient) {
        if (headers.isEmpty()) {
            return "{}";
        }
        Map<String, Object> json = new LinkedHashMap<>();
        Map<String, String> types = new LinkedHashMap<>();
        headers.forEach((name, value) -> {
            String key = name.startsWith(RESERVED) ? ESCAPE + name : name;
            if (value == null || value instanceof String || value instanceof Boolean || value instanceof Integer) {
                json.put(key, value);
                return;
            }
            HeaderType type = HeaderType.of(value);
            if (type != null) {
                json.put(key, type.format(value));
                types.put(key, type.tag());
                return;
            }
            StoredObject stored = lenient ? engines.storeIfPossible(value) : engines.store(value, header(name));
            if (stored != null) {
                json.put(key, HeaderType.BYTES.format(stored.bytes()));
                types.put(key, stored.engine());
            }
        });
        if (!types.isEmpty()) {
            json.put(TYPES, types);
        }
        return JSON.writeValueAsString(json);
    }

    /** Reads a row's headers. If {@code lenient} is set, a value that can't be read is left out instead of throwing. */
    Envelope decodeHeaders(String headers, boolean lenient) {
        try {
            Map<String, Object> values = JsonObjects.read(JSON.tokenStreamFactory(), headers);
            Map<?, ?> types = (Map<?, ?>) values.remove(TYPES);
            // The earliest rows of InditexTech's scs-outbox name no engine, and always use Java serialization.
            String engine = (String) requireNonNullElse(values.remove(ENGINE), JavaSerialization.class.getName());
            boolean current = headers.startsWith(RowHead.PREFIX) && values.remove(RECORD) != null;
            if (types == null && !current) {
                return new Envelope(values, engine, null, null, false, true);
            }
            String binder = (String) values.remove(BINDER);
            TraceContext trace = TraceContext.fromJson(values.remove(TRACE));
            boolean tombstone = Boolean.TRUE.equals(values.remove(TOMBSTONE));
            requireNonNullElse(types, Map.of())
                    .forEach((key, tag) -> values.computeIfPresent(
                            (String) key, (name, text) -> decodeValue(name, (String) tag, (String) text, lenient)));
            return new Envelope(unescape(values), engine, binder, trace, tombstone, false);
        } catch (RuntimeException e) {
            throw CodecException.of("The headers can't be read", e);
        }
    }

    Object decodePayload(Envelope envelope, byte[] payload) {
        return envelope.tombstone() ? tombstone() : engines.read(envelope.engine(), payload, "The payload");
    }

    static Object tombstone() {
        try {
            return ClassUtils.forName(KAFKA_NULL, null).getField("INSTANCE").get(null);
        } catch (ReflectiveOperationException e) {
            throw CodecException.of("A tombstone needs Spring for Apache Kafka", e);
        }
    }

    private @Nullable Object decodeValue(String name, String tag, String text, boolean lenient) {
        HeaderType type = HeaderType.tagged(tag);
        try {
            return type != null
                    ? type.parse(text)
                    : engines.read(tag, (byte[]) HeaderType.BYTES.parse(text), header(name));
        } catch (CodecException e) {
            if (lenient) {
                return null;
            }
            throw e;
        }
    }

    private static Map<String, Object> unescape(Map<String, Object> values) {
        for (String key : values.keySet()) {
            if (key.startsWith(ESCAPE)) {
                Map<String, Object> plain = new LinkedHashMap<>();
                values.forEach((name, value) ->
                        plain.put(name.startsWith(ESCAPE) ? name.substring(ESCAPE.length()) : name, value));
                return plain;
            }
        }
        return values;
    }

    private static String header(String name) {
        return "Header " + LogFormatUtils.formatValue(name, true);
    }
}
