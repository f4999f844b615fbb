package dev.scsoutbox.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Base64;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.header.ConnectHeaders;
import org.jspecify.annotations.Nullable;

/** The Kafka record that a row carries, in either of the formats that docs/storage.md gives. */
record StoredRecord(
        String topic,
        @Nullable Integer partition,
        @Nullable Long timestamp,
        byte @Nullable [] key,
        byte @Nullable [] value,
        ConnectHeaders headers) {

    private static final String PREFIX = "{\"scs-outbox-record\":\"";
    private static final int VERSION = 2;
    private static final int FOR_CDC = 1;
    private static final int NULL_VALUE = 2;

    private static final int ABSENT = -1;
    private static final int IN_PAYLOAD = -2;

    /** Says why a row can't be published, and what to do. */
    static final class Unreadable extends RuntimeException {
        Unreadable(String why) {
            super(why);
        }
    }

    static StoredRecord of(Struct row) {
        byte[] earlier = row.getBytes("kafka_record");
        if (earlier == null && row.schema().field("headers") == null) {
            throw new Unreadable(
                    "came without its HEADERS. Add the columns of the shipped connector file to column.include.list");
        }
        try {
            return earlier != null
                    ? ofFormat01(ByteBuffer.wrap(earlier), row)
                    : ofHeaders(row.getString("headers"), row);
        } catch (BufferUnderflowException | IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new Unreadable("has a damaged record. Let the relay publish it, or delete it");
        }
    }

    private static StoredRecord ofHeaders(String stored, Struct row) {
        if (!stored.startsWith(PREFIX)) {
            throw notForCdc();
        }
        ByteBuffer in = ByteBuffer.wrap(
                Base64.getDecoder().decode(stored.substring(PREFIX.length(), stored.indexOf('"', PREFIX.length()))));
        requireVersion(number(in) == VERSION);
        long flags = number(in);
        if ((flags & FOR_CDC) == 0) {
            throw notForCdc();
        }
        // Skip the binder's name and the protocol, which capture has already checked.
        field(in);
        number(in);
        long partition = number(in) - 1;
        long timestamp = number(in) - 1;
        byte[] key = field(in);
        ConnectHeaders headers = new ConnectHeaders();
        for (long left = number(in); left > 0; left--) {
            number(in);
            add(headers, text(field(in)), field(in));
        }
        String topic = row.getString("destination");
        add(headers, "scs-outbox-id", row.getString("id").getBytes(UTF_8));
        add(headers, "scs-outbox-destination", topic.getBytes(UTF_8));
        // The trace's headers.
        for (long left = number(in); left > 0; left--) {
            add(headers, text(field(in)), field(in));
        }
        return new StoredRecord(
                topic,
                partition != ABSENT ? (int) partition : null,
                timestamp != ABSENT ? timestamp : null,
                key,
                (flags & NULL_VALUE) == 0 ? row.getBytes("payload") : null,
                headers);
    }

    private static StoredRecord ofFormat01(ByteBuffer in, Struct row) {
        requireVersion(in.get() == 1);
        String topic = text(take(in, in.getInt()));
        int partition = in.getInt();
        long timestamp = in.getLong();
        byte[] key = take(in, in.getInt());
        int valueLength = in.getInt();
        byte[] value = valueLength == IN_PAYLOAD ? row.getBytes("payload") : take(in, valueLength);
        ConnectHeaders headers = new ConnectHeaders();
        for (int left = in.getInt(); left > 0; left--) {
            add(headers, text(take(in, in.getInt())), take(in, in.getInt()));
        }
        return new StoredRecord(
                topic,
                partition != ABSENT ? partition : null,
                timestamp != ABSENT ? timestamp : null,
                key,
                value,
                headers);
    }

    private static Unreadable notForCdc() {
        return new Unreadable("was stored without scs-outbox.cdc.capture. Let the relay publish it");
    }

    private static void requireVersion(boolean known) {
        if (!known) {
            throw new Unreadable("has a record of an unknown version. Upgrade this plug-in");
        }
    }

    private static void add(ConnectHeaders headers, String name, byte @Nullable [] value) {
        headers.add(name, value, Schema.OPTIONAL_BYTES_SCHEMA);
    }

    /** Reads an unsigned number of seven bits to a byte, lowest first. Kafka's reader for those is internal, and moves between versions. */
    private static long number(ByteBuffer in) {
        long number = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = in.get();
            number |= (next & 0x7fL) << shift;
            if (next >= 0) {
                return number;
            }
        }
    }

    private static byte @Nullable [] field(ByteBuffer in) {
        return take(in, number(in) - 1);
    }

    private static String text(byte @Nullable [] bytes) {
        if (bytes == null) {
            throw new BufferUnderflowException();
        }
        return new String(bytes, UTF_8);
    }

    private static byte @Nullable [] take(ByteBuffer in, long length) {
        if (length == ABSENT) {
            return null;
        }
        if (length < 0 || length > in.remaining()) {
            throw new BufferUnderflowException();
        }
        byte[] bytes = new byte[(int) length];
        in.get(bytes);
        return bytes;
    }
}
