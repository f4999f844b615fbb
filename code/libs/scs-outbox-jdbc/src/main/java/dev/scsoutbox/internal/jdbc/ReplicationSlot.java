package dev.scsoutbox.internal.jdbc;

import dev.scsoutbox.operations.OutboxStatus.Slot;
import org.jspecify.annotations.Nullable;

/** The connector's replication slot, as any user of the database may see it. */
record ReplicationSlot(SqlDatabases databases, String name) {

    private static final String QUERY = """
            SELECT CASE WHEN database IS DISTINCT FROM current_database() THEN 'FOREIGN'
                        WHEN wal_status = 'lost' OR confirmed_flush_lsn > pg_current_wal_insert_lsn() THEN 'LOST'
                        WHEN active_pid IS NULL OR confirmed_flush_lsn IS NULL THEN 'INACTIVE'
                        ELSE 'STREAMING' END,
                   concat(active_pid, '@', extract(epoch FROM pg_postmaster_start_time())),
                   confirmed_flush_lsn - '0/0', pg_current_wal_insert_lsn() - '0/0'
            FROM pg_replication_slots WHERE slot_name = ?""";

    /**
     * The slot at one moment.
     *
     * @param state whether it is being read
     * @param reader differs for each connection that reads it
     * @param confirmed the position in the log up to which Kafka has everything
     * @param end the end of the log
     */
    record Reading(Slot.State state, String reader, long confirmed, long end) {}

    Reading read() {
        return databases
                .relay()
                .query(
                        QUERY,
                        (row, number) -> new Reading(
                                Slot.State.valueOf(row.getString(1)), row.getString(2), row.getLong(3), row.getLong(4)),
                        name)
                .stream()
                .findAny()
                .orElse(new Reading(Slot.State.MISSING, "", 0, 0));
    }

    Slot slot() {
        Reading now = read();
        return new Slot(
                name,
                now.state(),
                now.confirmed() > 0 ? Long.valueOf(now.end() - now.confirmed()) : null,
                problem(now.state()));
    }

    @Nullable
    String problem(Slot.State state) {
        String text = switch (state) {
            case STREAMING -> null;
            case MISSING -> "is missing. Create the connector from the shipped file, or restart it";
            case INACTIVE ->
                "is not being read. Unless the connector is still taking its snapshot, see its status in Connect";
            case LOST ->
                "has lost its place in the log. Stop the connector, reset its offsets, drop the slot and resume";
            case FOREIGN ->
                "belongs to another database. Choose another scs-outbox.cdc.slot-name, for the connector too";
        };
        return text != null ? "The replication slot %s %s. Messages wait in the outbox.".formatted(name, text) : null;
    }
}
