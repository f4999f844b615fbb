package dev.scsoutbox.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;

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

    /**
     * Drops every event except inserts and a snapshot's reads. Heartbeats are dropped too, because they would move the
     * slot past rows that the connector has never seen.
     */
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
        boolean marker = row.schema().field("headers") != null
                && row.getString("headers").isEmpty()
                && row.getString("destination").isEmpty();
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
        try {
            StoredRecord stored = StoredRecord.of(row);
            return event.newRecord(
                    stored.topic(),
                    stored.partition(),
                    Schema.OPTIONAL_BYTES_SCHEMA,
                    stored.key(),
                    Schema.OPTIONAL_BYTES_SCHEMA,
                    stored.value(),
                    stored.timestamp(),
                    stored.headers());
        } catch (StoredRecord.Unreadable e) {
            throw new DataException(
                    "The outbox's message %s %s, and restart the connector.".formatted(row.get("id"), e.getMessage()),
                    e);
        }
    }

    private static long position(Struct change) {
        return change.getStruct("source").getInt64("lsn");
    }

    @Override
    public void close() {}
}
