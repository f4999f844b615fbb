package dev.scsoutbox.internal.codec;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.internal.serialization.CodecException;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The start of a row's {@code HEADERS}: the record except for its value, and what the relay needs to send it.
 * docs/storage.md gives the format. The Connect plug-in reads the fields up to and including the trace's headers.
 *
 * @param protocol {@link #UNFINISHED} if the row has no record
 * @param groupKey the key as grouping sees it, where that isn't the record's key
 * @param keyObject the key as an object, if it is late or a partitioner needs it
 * @param valueObject the value as an object, in the same cases, or else a copy of the payload for listeners
 */
record RowHead(
        Set<Flag> flags,
        String binder,
        char protocol,
        int partition,
        long timestamp,
        byte @Nullable [] key,
        List<Header> headers,
        @Nullable TraceContext trace,
        byte[] properties,
        List<String> needs,
        byte @Nullable [] groupKey,
        @Nullable StoredObject keyObject,
        @Nullable StoredObject valueObject) {

    static final char UNFINISHED = 0;

    /** The record is the first field of the JSON, so that the relay can find it without parsing JSON. */
    static final String PREFIX = "{\"" + MessageCodec.RECORD + "\":\"";

    private static final int VERSION = 2;
    private static final Flag[] FLAGS = Flag.values();
    private static final Form[] FORMS = Form.values();

    /** Each is stored as the bit of its ordinal. */
    enum Flag {
        FOR_CDC,
        NULL_VALUE,
        DECLARED,
        REROUTED,
        LATE_KEY,
        LATE_VALUE,
        KEY_IS_TEXT,
        KEY_IS_BYTES,
        VALUE_IS_TEXT,
        KEYLESS,
        FOR_PARTITIONER,
        KEY_IS_OBJECT
    }

    /**
     * Whether the message had a header with the same name and content as a record's header, and whether as text or
     * bytes. Such a header is stored only once, in the record. A form is stored as its ordinal.
     */
    enum Form {
        RECORD_ONLY,
        TEXT,
        BYTES
    }

    record Header(Form form, BrokerRecord.Header wire) {}

    boolean has(Flag flag) {
        return flags.contains(flag);
    }

    /**
     * Returns the row's {@code HEADERS}: this head, followed by the message's other headers from the JSON object
     * {@code json}.
     */
    String before(String json) {
        Fields.Out out = new Fields.Out();
        out.number(VERSION)
                .number(flags.stream().mapToLong(RowHead::bit).sum())
                .text(binder)
                .number(protocol)
                .number(partition + 1L)
                .number(timestamp + 1)
                .bytes(key);
        out.list(
                headers,
                header -> out.number(ordinal(header.form()))
                        .text(header.wire().name())
                        .bytes(header.wire().value()));
        out.list(
                trace != null ? trace.headers().entrySet() : Set.<Map.Entry<String, String>>of(),
                header -> out.text(header.getKey()).text(header.getValue()));
        out.text(trace != null ? trace.traceId() : null)
                .bytes(properties)
                .list(needs, out::text)
                .bytes(groupKey);
        write(out, keyObject);
        write(out, valueObject);
        return PREFIX
                + Base64.getEncoder().encodeToString(out.toByteArray())
                + (json.equals("{}") ? "\"}" : "\"," + json.substring(1));
    }

    /** Takes headers that begin with {@link #PREFIX}. */
    static RowHead read(String stored) {
        Fields.In in = new Fields.In(ByteBuffer.wrap(
                Base64.getDecoder().decode(stored.substring(PREFIX.length(), stored.indexOf('"', PREFIX.length())))));
        if (in.number() != VERSION) {
            throw new CodecException("it is in a later format. Upgrade the library");
        }
        long bits = in.number();
        Set<Flag> flags = EnumSet.noneOf(Flag.class);
        for (Flag flag : FLAGS) {
            if ((bits & bit(flag)) != 0) {
                flags.add(flag);
            }
        }
        return new RowHead(
                flags,
                in.text(),
                (char) in.number(),
                (int) (in.number() - 1),
                in.number() - 1,
                in.bytes(),
                in.list(() -> new Header(FORMS[(int) in.number()], new BrokerRecord.Header(in.text(), in.bytes()))),
                readTrace(in),
                requireNonNull(in.bytes()),
                in.list(in::text),
                in.bytes(),
                readObject(in),
                readObject(in));
    }

    private static @Nullable TraceContext readTrace(Fields.In in) {
        List<Map.Entry<String, String>> headers = in.list(() -> Map.entry(in.text(), in.text()));
        String id = in.optionalText();
        return id != null
                ? new TraceContext(
                        id,
                        headers.stream()
                                .collect(Collectors.toMap(
                                        Map.Entry::getKey, Map.Entry::getValue, (first, second) -> first)))
                : null;
    }

    private static void write(Fields.Out out, @Nullable StoredObject object) {
        out.text(object != null ? object.engine() : null);
        if (object != null) {
            out.bytes(object.bytes()).list(object.shape(), out::number);
        }
    }

    private static @Nullable StoredObject readObject(Fields.In in) {
        String engine = in.optionalText();
        return engine != null ? new StoredObject(engine, requireNonNull(in.bytes()), in.list(in::number)) : null;
    }

    private static long bit(Flag flag) {
        return 1L << ordinal(flag);
    }

    @SuppressWarnings("EnumOrdinal") // The order of the constants is part of the stored format.
    private static int ordinal(Enum<?> constant) {
        return constant.ordinal();
    }
}
