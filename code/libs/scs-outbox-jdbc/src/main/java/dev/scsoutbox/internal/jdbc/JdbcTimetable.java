package dev.scsoutbox.internal.jdbc;

import dev.scsoutbox.internal.store.Appointment;
import dev.scsoutbox.internal.store.Captured;
import dev.scsoutbox.internal.store.Chunks;
import dev.scsoutbox.internal.store.Counts;
import dev.scsoutbox.internal.store.Timetable;
import dev.scsoutbox.store.Selection;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;

/** Scheduled messages in SQL. */
record JdbcTimetable(CallersConnection caller, Database relay, String table, DueRows due) implements Timetable {

    static final String SUFFIX = "_LATER";
    static final String BY_DUE_TIME = " ORDER BY DUE_AT, SEQ ";

    private static final int SCANNED_AT_A_TIME = 2000;
    private static final List<Column<Captured>> COLUMNS = Stream.concat(
                    Insert.columnsOf(Captured::message).stream(),
                    Stream.of(
                            new Column<Captured>("DUE_AT", Column.Type.TIME, Captured::dueAt),
                            new Column<Captured>("NAME", Column.Type.TEXT, Captured::name)))
            .toList();

    private record Placed(Timetable.Entry entry, long position) {}

    @Override
    public boolean hasPassed(Instant time) {
        return caller.query(
                        "SELECT " + relay.dialect().clock() + ", MIN(DUE_AT) FROM " + table + " WHERE DUE_AT = ?",
                        (row, number) -> !time.isAfter(SqlRows.time(row, 1)) && SqlRows.optionalTime(row, 2) == null,
                        time)
                .get(0);
    }

    @Override
    public void save(List<Captured> messages) {
        caller.inCurrentTransaction(insert(messages));
    }

    @Override
    public void saveAndCommit(Captured message) {
        caller.inOwnTransaction(insert(List.of(message)));
    }

    /**
     * Finds the ids first and deletes by id. In a delete by name, InnoDB would also lock the index gaps around the
     * name, and so block other transactions' sends.
     */
    @Override
    public int cancel(String name) {
        String notDue = " AND DUE_AT > " + relay.dialect().clock();
        List<String> ids = caller.query(
                "SELECT ID FROM " + table + " WHERE NAME = ?" + notDue, (row, number) -> row.getString(1), name);
        return caller.inCurrentTransaction(Chunks.of(ids, Dialect.MAX_LIST_LENGTH).stream()
                .map(some -> new Dialect.Clause(relay.dialect().deleteListed(table, some) + notDue, some))
                .toList());
    }

    @Override
    public Optional<Timetable.Next> next() {
        return relay.callUnlocked(() -> relay.jdbc()
                .query("SELECT MIN(DUE_AT), " + relay.dialect().now() + " FROM " + table, (row, number) -> {
                    Instant now = SqlRows.time(row, 2);
                    return Optional.ofNullable(SqlRows.optionalTime(row, 1))
                            .map(first -> new Timetable.Next(first, now));
                })
                .get(0));
    }

    @Override
    public Set<String> moveDue(Instant by) {
        return due.move(by);
    }

    @Override
    public long count(int exactUpTo) {
        return relay.call(() -> Counts.bounded(
                exactUpTo,
                limit -> relay.dialect().count(relay.jdbc(), table + BY_DUE_TIME, limit),
                () -> relay.dialect().estimateRows(relay.jdbc(), table)));
    }

    @Override
    public Optional<Timetable.Entry> find(String id) {
        return select("ID = ?", id).stream().findAny().map(Placed::entry);
    }

    @Override
    public List<Timetable.Entry> list(@Nullable String destination, @Nullable String afterId, int limit) {
        Placed last =
                afterId != null ? select("ID = ?", afterId).stream().findAny().orElse(null) : null;
        return page(destination, last, limit).stream().map(Placed::entry).toList();
    }

    @Override
    public void scan(String destination, Consumer<Timetable.Entry> reader) {
        Placed last = null;
        do {
            List<Placed> some = page(destination, last, SCANNED_AT_A_TIME);
            some.forEach(placed -> reader.accept(placed.entry()));
            last = some.size() == SCANNED_AT_A_TIME ? some.get(some.size() - 1) : null;
        } while (last != null);
    }

    @Override
    public List<Captured> read(boolean asTheCaller) {
        String sql = "SELECT " + Column.names(COLUMNS) + " FROM " + table + BY_DUE_TIME;
        RowMapper<Captured> mapper = (row, number) ->
                new Captured(SqlRows.message(row), new Appointment(SqlRows.time(row, 6), row.getString(7)));
        return asTheCaller ? caller.query(sql, mapper) : relay.query(sql, mapper);
    }

    private List<Dialect.Clause> insert(List<Captured> messages) {
        return new Insert<>(
                        relay.dialect(), table, "CAPTURED_AT", relay.dialect().now(), COLUMNS)
                .of(messages);
    }

    private List<Placed> page(@Nullable String destination, @Nullable Placed after, int limit) {
        Dialect.Clause which = destination != null
                ? new Dialect.Clause("DESTINATION = ?", List.of(destination))
                : new Dialect.Clause("1 = 1", List.of());
        if (after != null) {
            Instant time = after.entry().dueAt();
            which = which.and(new Dialect.Clause(
                    "DUE_AT >= ? AND (DUE_AT > ? OR SEQ > ?)", List.of(time, time, after.position())));
        }
        return select(
                which.sql() + BY_DUE_TIME + relay.limit(limit),
                which.parameters().toArray());
    }

    private List<Placed> select(String condition, Object... parameters) {
        return relay.query(
                "SELECT " + SqlRows.SUMMARY + ", DUE_AT, SEQ FROM " + table + " WHERE " + condition,
                (row, number) -> new Placed(
                        new Timetable.Entry(SqlRows.summary(row, Selection.NOT_HELD), SqlRows.time(row, 7)),
                        row.getLong(8)),
                parameters);
    }
}
