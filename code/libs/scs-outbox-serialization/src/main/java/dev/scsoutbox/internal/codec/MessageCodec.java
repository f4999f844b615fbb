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
 * Converts between a message and its stored form: a JSON object of headers, and the payload's bytes. It also reads the
 * rows of InditexTech's scs-outbox, which have no type information.
 */
public final class MessageCodec {

    private static final String RESERVED = "scs-outbox-";
    private static final String ENGINE = RESERVED + "serialization-engine";
    private static final String TYPES = RESERVED + "types";
    private static final String BINDER = RESERVED + "binder";
    private static final String TRACE = RESERVED + "trace";
    private static final String TOMBSTONE = RESERVED + "tombstone";

    /** Goes before a caller's header that looks reserved, so that it can't change how the row is read. */
    private static final String ESCAPE = RESERVED + "header-";

    private static final String RAW = "none";
    private static final String KAFKA_NULL = "org.springframework.kafka.support.KafkaNull";

    // ASCII survives any database character set. The size of a message has its own limit.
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
    public record Envelope(
            Map<String, Object> values,
            String engine,
            @Nullable String binder,
            @Nullable TraceContext trace,
            boolean tombstone,
            boolean original) {}

    public Encoded encode(Map<String, Object> headers, Object payload, @Nullable String binder) {
        return encode(headers, payload, binder, null);
    }

    public Encoded encode(
            Map<String, Object> headers, Object payload, @Nullable String binder, @Nullable TraceContext trace) {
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
            Engines.Written written = engines.write(value, header(name));
            json.put(key, HeaderType.BYTES.format(written.bytes()));
            types.put(key, written.engine());
        });
        json.put(TYPES, types);
        if (binder != null) {
            json.put(BINDER, binder);
        }
        if (trace != null) {
            json.put(TRACE, trace.toJson());
        }
        json.put(ENGINE, RAW);
        byte[] bytes;
        if (payload instanceof byte[] raw) {
            bytes = raw;
        } else if (payload.getClass().getName().equals(KAFKA_NULL)) {
            json.put(TOMBSTONE, true);
            bytes = new byte[0];
        } else {
            Engines.Written written = engines.write(payload, "The payload");
            json.put(ENGINE, written.engine());
            bytes = written.bytes();
        }
        return new Encoded(JSON.writeValueAsString(json), bytes);
    }

    public Envelope decodeHeaders(String headers) {
        try {
            Map<String, Object> values = JsonObjects.read(JSON.tokenStreamFactory(), headers);
            Map<?, ?> types = (Map<?, ?>) values.remove(TYPES);
            // The original's earliest rows name no engine; it had only the one.
            String engine = (String) requireNonNullElse(values.remove(ENGINE), JavaSerialization.class.getName());
            if (types == null) {
                return new Envelope(values, engine, null, null, false, true);
            }
            String binder = (String) values.remove(BINDER);
            TraceContext trace = TraceContext.fromJson(values.remove(TRACE));
            boolean tombstone = Boolean.TRUE.equals(values.remove(TOMBSTONE));
            types.forEach((key, tag) -> values.computeIfPresent(
                    (String) key, (name, text) -> decodeValue(name, (String) tag, (String) text)));
            return new Envelope(unescape(values), engine, binder, trace, tombstone, false);
        } catch (RuntimeException e) {
            throw CodecException.of("The headers can't be read", e);
        }
    }

    public Object decodePayload(Envelope envelope, byte[] payload) {
        if (envelope.tombstone()) {
            try {
                return ClassUtils.forName(KAFKA_NULL, null).getField("INSTANCE").get(null);
            } catch (ReflectiveOperationException e) {
                throw CodecException.of("A tombstone needs Spring for Apache Kafka", e);
            }
        }
        return envelope.engine().equals(RAW) ? payload : engines.read(envelope.engine(), payload, "The payload");
    }

    private Object decodeValue(String name, String tag, String text) {
        HeaderType type = HeaderType.tagged(tag);
        return type != null ? type.parse(text) : engines.read(tag, (byte[]) HeaderType.BYTES.parse(text), header(name));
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
