package dev.scsoutbox.internal.jdbc;

import dev.scsoutbox.internal.outbox.Outbox;
import dev.scsoutbox.internal.outbox.OutboxLock;
import dev.scsoutbox.internal.outbox.PerOutbox;
import dev.scsoutbox.internal.outbox.SharedTask;
import dev.scsoutbox.internal.owner.Ownership;
import dev.scsoutbox.internal.threads.Background;
import dev.scsoutbox.operations.OutboxStatus.Slot;
import dev.scsoutbox.store.NewMessage;
import dev.scsoutbox.store.Selection;
import java.time.Duration;
import java.util.Optional;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Deletes the rows that the connector has provably published.
 *
 * <p>A slot's position proves nothing by itself: a new slot starts out confirmed. So this notes which transactions have
 * committed, writes a marker to the log, and deletes their rows only once the <em>same connection</em> has moved the slot
 * past that marker. The connector sends the whole table before it streams, leaves no gap between the two, and confirms in order.
 */
final class CdcSweeper extends SharedTask {

    private static final Log logger = LogFactory.getLog(CdcSweeper.class);
    private static final int BATCH = 5000;

    /**
     * How often an idle outbox writes a marker. Only records move the slot, and the server keeps its log until the slot
     * moves.
     */
    private static final Duration IDLE_MARKERS = Duration.ofSeconds(10);

    /** Inserts a marker. The row is deleted in the same transaction, so it only ever appears in the database's log. */
    private static final String WRITE_MARKER = """
            INSERT INTO %1$s (ID, BINDING_NAME, CAPTURED_AT, DESTINATION, HEADERS, PAYLOAD)
            VALUES (?, '', CURRENT_TIMESTAMP, '', '', %1$s_PUB())
            RETURNING pg_current_wal_insert_lsn() - '0/0', SEQ, CAST(pg_current_snapshot() AS text),
              CAST(extract(epoch FROM pg_postmaster_start_time()) AS text)""";

    /**
     * Deletes a batch of the rows whose transactions had committed when a marker was written.
     *
     * <p>A row whose transaction id lies in the future is deleted too, because it was restored from another server's
     * dump. Nothing is deleted if the server has restarted since the marker, because it may have gone back to an
     * earlier state and given out the same positions and transaction ids again.
     */
    private static final String DELETE = """
            WITH deleted AS (
              DELETE FROM %1$s WHERE ctid = ANY (ARRAY(
                SELECT ctid FROM %1$s
                WHERE (DESTINATION, PARKED, SEQ) > (?, ?, ?) AND SEQ < ?
                  AND (pg_visible_in_snapshot(TRANSACTION_ID, (SELECT CAST(CAST(? AS text) AS pg_snapshot)))
                       OR TRANSACTION_ID >= (SELECT pg_snapshot_xmax(pg_current_snapshot())))
                  AND (SELECT CAST(extract(epoch FROM pg_postmaster_start_time()) AS text)) = ?
                ORDER BY DESTINATION, PARKED, SEQ LIMIT %2$d))
              RETURNING DESTINATION, PARKED, SEQ)
            SELECT *, count(*) OVER () FROM deleted ORDER BY DESTINATION DESC, PARKED DESC, SEQ DESC LIMIT 1""";

    private static final String END_HOLDS = """
            DELETE FROM %2$s hold WHERE NOT EXISTS (
              SELECT FROM %1$s WHERE DESTINATION = hold.DESTINATION AND PARKED = GROUP_HASH AND (GROUP_HASH <> 0 OR ID = MESSAGE_ID))""";

    private record Marker(long logPosition, long position, String committed, String serverStart) {}

    private record Place(String destination, long heldIn, long position, int deleted) {}

    private final Database database;
    private final String table;
    private final String holds;
    private final ReplicationSlot slot;
    private final Ownership ownership;
    private Slot.State reported = Slot.State.STREAMING;
    private ReplicationSlot.@Nullable Reading first;
    private @Nullable Marker marker;
    private long markedAt = System.nanoTime();

    CdcSweeper(Outbox outbox, ReplicationSlot slot, PerOutbox<OutboxLock> locks, Background background) {
        super("cdc", outbox, locks, background, Duration.ofSeconds(1), Duration.ofSeconds(15));
        SqlOutbox sql = outbox.databases(SqlOutbox.class);
        Tables tables = sql.tables();
        this.database = sql.databases().relay();
        this.table = tables.messages();
        this.holds = tables.holds();
        this.slot = slot;
        this.ownership = outbox.ownership();
    }

    @Override
    protected void runAlone() {
        if (ownership.otherOwner().isPresent()) {
            return;
        }
        ReplicationSlot.Reading now = slot.read();
        report(now.state());
        if (now.state() != Slot.State.STREAMING) {
            return;
        }
        if (first == null || !first.reader().equals(now.reader())) {
            first = now;
            marker = null;
        }
        if (marker != null && marker.logPosition() <= now.confirmed()) {
            delete(marker);
            marker = null;
        }
        // The connector confirms a transaction only when it gets a record of a later one. So further markers are
        // written while an earlier marker waits to be confirmed.
        if (System.nanoTime() - markedAt > IDLE_MARKERS.toNanos() || hasRows()) {
            Marker latest = writeMarker();
            // Wait for a marker only once this connection has moved the slot. Its first move proves nothing, since it
            // may be to an offset that Connect has kept from before a restore of the database.
            if (marker == null && now.confirmed() != first.confirmed()) {
                marker = latest;
            }
        }
    }

    private void report(Slot.State state) {
        if (state != reported && state != Slot.State.STREAMING) {
            logger.warn(slot.problem(state));
        }
        reported = state;
    }

    private boolean hasRows() {
        return database.call(() -> database.dialect().count(database.jdbc(), table + MessageTable.BACKWARDS, 1)) > 0;
    }

    private Marker writeMarker() {
        markedAt = System.nanoTime();
        String id = NewMessage.newId();
        return database.call(() -> {
            Marker written = database.jdbc()
                    .query(
                            WRITE_MARKER.formatted(table),
                            (row, number) ->
                                    new Marker(row.getLong(1), row.getLong(2), row.getString(3), row.getString(4)),
                            id)
                    .get(0);
            database.jdbc().update("DELETE FROM " + table + " WHERE ID = ?", id);
            return written;
        });
    }

    private void delete(Marker confirmed) {
        Optional<Place> next = Optional.of(new Place("", Selection.NOT_HELD, Long.MIN_VALUE, 0));
        while (next.isPresent() && isRunning()) {
            Place after = next.get();
            next = database
                    .call(() -> database.jdbc()
                            .query(
                                    DELETE.formatted(table, BATCH),
                                    (row, number) ->
                                            new Place(row.getString(1), row.getLong(2), row.getLong(3), row.getInt(4)),
                                    after.destination(),
                                    after.heldIn(),
                                    after.position(),
                                    confirmed.position(),
                                    confirmed.committed(),
                                    confirmed.serverStart()))
                    .stream()
                    .filter(last -> last.deleted() == BATCH)
                    .findAny();
        }
        // Delete the holds that the relay left behind and whose messages the connector has now published.
        database.run(() -> database.jdbc().update(END_HOLDS.formatted(table, holds)));
    }
}
