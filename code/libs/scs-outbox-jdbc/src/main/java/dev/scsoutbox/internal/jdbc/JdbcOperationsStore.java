package dev.scsoutbox.internal.jdbc;

import dev.scsoutbox.internal.store.Counts;
import dev.scsoutbox.internal.store.OperationsStore;
import dev.scsoutbox.internal.store.Shelf;
import dev.scsoutbox.internal.store.Summary;
import dev.scsoutbox.store.Hold;
import dev.scsoutbox.store.Selection;
import dev.scsoutbox.store.StoredMessage;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/** What operations ask an outbox in SQL. */
final class JdbcOperationsStore implements OperationsStore {

    private static final int SCANNED_AT_A_TIME = 2000;

    private final Database database;
    private final DataSource callers;
    private final Dialect dialect;
    private final HoldTable holds;
    private final Tables tables;

    private record Placed(Summary message, long position) {}

    JdbcOperationsStore(SqlDatabases databases, Tables tables) {
        this.tables = tables;
        this.callers = databases.callers();
        this.database = databases.relay();
        this.dialect = database.dialect();
        this.holds = new HoldTable(database, tables);
    }

    /** Selects the time together with an aggregate, because that yields exactly one row in every database product. */
    @Override
    public Instant now() {
        return database.query(
                        "SELECT " + dialect.now() + ", COUNT(*) FROM " + tables.dead() + " WHERE 1 = 0",
                        (row, number) -> SqlRows.time(row, 1))
                .get(0);
    }

    @Override
    public Map<String, OperationsStore.PendingCount> countPending(List<String> destinations, int countUpTo) {
        return database.call(() -> new QueueTotals(database, tables).read(destinations, countUpTo));
    }

    @Override
    public List<OperationsStore.HoldCount> countHolds() {
        return database.call(() -> holds.count(tables.messages()));
    }

    @Override
    public List<Hold> listHolds(@Nullable String destination, String afterId, int limit) {
        return database.call(() -> holds.list(destination, afterId, limit));
    }

    @Override
    public List<Summary> findPending(List<String> ids) {
        return ids.isEmpty()
                ? List.of()
                : selectPending(SqlRows.idIn(ids), ids.toArray()).stream()
                        .map(Placed::message)
                        .toList();
    }

    @Override
    public List<OperationsStore.Dead> findDead(List<String> ids) {
        return ids.isEmpty() ? List.of() : selectDead(new Dialect.Clause(SqlRows.idIn(ids), ids));
    }

    @Override
    public List<OperationsStore.Dead> listDead(@Nullable String destination, String afterId, int limit) {
        return selectDead(dialect.page("ID", destination, afterId, limit));
    }

    @Override
    public void scan(Shelf shelf, String destination, Consumer<Summary> reader) {
        if (shelf == Shelf.PENDING) {
            scanPending(destination, reader);
            return;
        }
        for (var some = listDead(destination, "", SCANNED_AT_A_TIME);
                !some.isEmpty();
                some = listDead(destination, some.get(some.size() - 1).message().id(), SCANNED_AT_A_TIME)) {
            some.forEach(dead -> reader.accept(dead.message()));
        }
    }

    @Override
    public List<String> deadIds(String destination) {
        return database.query(
                "SELECT ID FROM " + tables.dead() + " WHERE DESTINATION = ? ORDER BY SEQ",
                (row, number) -> row.getString(1),
                destination);
    }

    @Override
    public long countDead(int exactUpTo) {
        return database.call(() -> Counts.bounded(
                exactUpTo,
                limit -> dialect.count(database.jdbc(), tables.dead() + " ORDER BY ID", limit),
                () -> dialect.estimateRows(database.jdbc(), tables.dead())));
    }

    @Override
    public int deleteDead(List<String> ids) {
        return database.deleteByIds(tables.dead(), ids);
    }

    @Override
    public int deleteDeadBefore(Instant time, int limit) {
        return deleteDead(database.query(
                "SELECT ID FROM " + tables.dead() + " WHERE PARKED_AT < ? ORDER BY PARKED_AT " + dialect.limit(limit),
                (row, number) -> row.getString(1),
                time));
    }

    @Override
    public List<StoredMessage> readAsTheCaller() {
        return new JdbcTemplate(callers)
                .query(
                        "SELECT " + MessageTable.COLUMNS + ", DESTINATION FROM " + tables.messages() + " ORDER BY SEQ",
                        (row, number) -> MessageTable.toMessage(row, row.getString(7), SqlRows.utc()));
    }

    /**
     * Reads the rest of one queue, and then goes on to the next. That takes two queries, because not every product can
     * seek in an index to a pair of values.
     */
    private void scanPending(String destination, Consumer<Summary> reader) {
        String order = dialect.orderInDestination(MessageTable.QUEUE_ORDER) + dialect.limit(SCANNED_AT_A_TIME);
        List<Placed> some = selectPending("DESTINATION = ?" + order, destination);
        while (!some.isEmpty()) {
            some.forEach(placed -> reader.accept(placed.message()));
            Placed last = some.get(some.size() - 1);
            // A page that isn't full ends its queue. Asking again would follow a busy destination's tail for ever.
            some = some.size() < SCANNED_AT_A_TIME
                    ? List.of()
                    : selectPending(
                            "DESTINATION = ? AND PARKED = ? AND SEQ > ?" + order,
                            destination,
                            last.message().heldIn(),
                            last.position());
            if (some.isEmpty()) {
                some = selectPending(
                        "DESTINATION = ? AND PARKED > ?" + order,
                        destination,
                        last.message().heldIn());
            }
        }
    }

    private List<Placed> selectPending(String condition, Object... parameters) {
        return database.query(
                "SELECT " + SqlRows.SUMMARY + ", PARKED, SEQ FROM " + tables.messages() + " WHERE " + condition,
                (row, number) -> new Placed(SqlRows.summary(row, row.getLong(7)), row.getLong(8)),
                parameters);
    }

    private List<OperationsStore.Dead> selectDead(Dialect.Clause which) {
        return database.query(
                "SELECT " + SqlRows.SUMMARY + ", PARKED_AT, REASON, ERROR_CLASS, ATTEMPTS FROM " + tables.dead()
                        + " WHERE " + which.sql(),
                (row, number) -> new OperationsStore.Dead(
                        SqlRows.summary(row, Selection.NOT_HELD),
                        SqlRows.time(row, 7),
                        row.getString(8),
                        row.getString(9),
                        row.getInt(10)),
                which.parameters().toArray());
    }
}
