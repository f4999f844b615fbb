package dev.scsoutbox.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.components.Versioned;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.header.ConnectHeaders;
import org.apache.kafka.connect.transforms.Transformation;
import org.jspecify.annotations.Nullable;

/**
 * Turns Debezium's event for a row of the outbox into the Kafka record that the row carries. It stops the connector at a
 * row that it can't read, which then stays in the outbox. Use it with the connector file beside this class.
 *
 * @param <R> the kind of record
 */
public final class OutboxRouter<R extends ConnectRecord<R>> implements Transformation<R>, Versioned {

    private static final String MARKER_TOPIC = "marker.topic";
    private static final int VERSION = 1;
    private static final int ABSENT = -1;
    private static final int IN_PAYLOAD = -2;

    private final Continuity continuity = new Continuity();
    private String markerTopic = "";

    @Override
    public ConfigDef config() {
        return new ConfigDef()
                .define(
                        MARKER_TOPIC,
                        ConfigDef.Type.STRING,
                        "scs-outbox-markers",
                        new ConfigDef.NonEmptyString(),
                        ConfigDef.Importance.MEDIUM,
                        "Topic for the empty records with which the application moves the replication slot. Nobody reads it.");
    }

    @Override
    public void configure(Map<String, ?> settings) {
        markerTopic = new AbstractConfig(config(), settings, false).getString(MARKER_TOPIC);
    }

    @Override
    public String version() {
        return Objects.requireNonNullElse(OutboxRouter.class.getPackage().getImplementationVersion(), "unknown");
    }

    /** Drops anything but an insert or a snapshot's read. Heartbeats too: they would confirm rows that nobody has seen. */
    @Override
    public @Nullable R apply(R event) {
        if (!(event.value() instanceof Struct change) || change.schema().field("op") == null) {
            return null;
        }
        String operation = change.getString("op");
        if (operation.equals("m")) {
            continuity.message(new String(change.getStruct("message").getBytes("content"), UTF_8));
        }
        if (!operation.equals("c") && !operation.equals("r")) {
            return null;
        }
        Struct row = change.getStruct("after");
        byte[] stored = row.getBytes("kafka_record");
        boolean marker = stored != null && stored.length == 0;
        if (operation.equals("c")) {
            continuity.insert(() -> position(change));
        } else if (marker) {
            continuity.snapshot(row.getString("id"), row.getBytes("payload"));
            return null;
        }
        if (marker) {
            continuity.marker(row.getBytes("payload"));
            return event.newRecord(markerTopic, null, null, null, null, null, null, new ConnectHeaders());
        }
        if (stored == null) {
            throw unreadable(row, "was stored without scs-outbox.cdc.capture. Let the relay publish it");
        }
        try {
            return read(event, row, ByteBuffer.wrap(stored));
        } catch (BufferUnderflowException e) {
            throw unreadable(row, "has a damaged KAFKA_RECORD. Let the relay publish it, or delete it");
        }
    }

    private static long position(Struct change) {
        return change.getStruct("source").getInt64("lsn");
    }

    private R read(R event, Struct row, ByteBuffer in) {
        if (in.get() != VERSION) {
            throw unreadable(row, "has a KAFKA_RECORD of an unknown version. Upgrade this plug-in");
        }
        String topic = text(in);
        int partition = in.getInt();
        long timestamp = in.getLong();
        byte[] key = bytes(in, in.getInt());
        int valueLength = in.getInt();
        byte[] value = valueLength == IN_PAYLOAD ? row.getBytes("payload") : bytes(in, valueLength);
        ConnectHeaders headers = new ConnectHeaders();
        for (int left = in.getInt(); left > 0; left--) {
            headers.add(text(in), bytes(in, in.getInt()), Schema.OPTIONAL_BYTES_SCHEMA);
        }
        return event.newRecord(
                topic,
                partition != ABSENT ? partition : null,
                Schema.OPTIONAL_BYTES_SCHEMA,
                key,
                Schema.OPTIONAL_BYTES_SCHEMA,
                value,
                timestamp != ABSENT ? timestamp : null,
                headers);
    }

    private static String text(ByteBuffer in) {
        return new String(take(in, in.getInt()), UTF_8);
    }

    private static byte @Nullable [] bytes(ByteBuffer in, int length) {
        return length == ABSENT ? null : take(in, length);
    }

    private static byte[] take(ByteBuffer in, int length) {
        if (length < 0 || length > in.remaining()) {
            throw new BufferUnderflowException();
        }
        byte[] bytes = new byte[length];
        in.get(bytes);
        return bytes;
    }

    private static DataException unreadable(Struct row, String why) {
        return new DataException(
                "The outbox's message %s %s, and restart the connector.".formatted(row.get("id"), why));
    }

    @Override
    public void close() {}
}
