package dev.scsoutbox.internal.jdbc;

import dev.scsoutbox.internal.store.OperationsStore;
import dev.scsoutbox.store.Hold;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Calendar;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/** The statements on the table of holds. The caller supplies the transaction. */
final class HoldTable {

    static final String SUFFIX = "_HOLD";
    static final String COLUMNS =
            "DESTINATION, GROUP_HASH, STRATEGY, MESSAGE_ID, REASON, ERROR_CLASS, ATTEMPTS, HELD_SINCE, NEXT_ATTEMPT";

    private static final String INSERT = """
            INSERT INTO %s (STRATEGY, MESSAGE_ID, REASON, ERROR_CLASS, ATTEMPTS, HELD_SINCE, NEXT_ATTEMPT, DESTINATION, GROUP_HASH)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)""";
    private static final String UPDATE = """
            UPDATE %s SET STRATEGY = ?, MESSAGE_ID = ?, REASON = ?, ERROR_CLASS = ?, ATTEMPTS = ?, HELD_SINCE = ?, NEXT_ATTEMPT = ?
            WHERE DESTINATION = ? AND GROUP_HASH = ?""";

    private final JdbcTemplate jdbc;
    private final Dialect dialect;
    private final String table;

    HoldTable(Database database, Tables tables) {
        this.jdbc = database.jdbc();
        this.dialect = database.dialect();
        this.table = tables.holds();
    }

    List<Hold> find(String destination, Collection<Long> groups) {
        return among(destination, groups).stream()
                .flatMap(some -> select(some.sql(), some.parameters().toArray()).stream())
                .toList();
    }

    List<Hold> nextGroupHolds(String destination, int limit) {
        return select(
                "DESTINATION = ? AND GROUP_HASH <> 0" + dialect.orderInDestination("NEXT_ATTEMPT")
                        + dialect.limit(limit),
                destination);
    }

    List<Hold> list(@Nullable String destination, String afterId, int limit) {
        Dialect.Clause page = dialect.page("MESSAGE_ID", destination, afterId, limit);
        return select(page.sql(), page.parameters().toArray());
    }

    List<Hold> naming(String destination, String messageId) {
        return select("DESTINATION = ? AND MESSAGE_ID = ?", destination, messageId);
    }

    List<OperationsStore.HoldCount> count(String messages) {
        return jdbc.query(
                """
        SELECT DESTINATION, SIGN(GROUP_HASH), REASON, MAX(ERROR_CLASS), MIN(HELD_SINCE), MIN(NEXT_ATTEMPT), COUNT(*) FROM %s h
        WHERE EXISTS (SELECT 1 FROM %s m WHERE m.ID = h.MESSAGE_ID) GROUP BY DESTINATION, SIGN(GROUP_HASH), REASON""".formatted(table, messages),
                (row, number) -> new OperationsStore.HoldCount(
                        row.getString(1),
                        row.getInt(2) == 0,
                        Hold.Reason.valueOf(row.getString(3)),
                        row.getString(4),
                        SqlRows.time(row, 5),
                        SqlRows.time(row, 6),
                        row.getLong(7)));
    }

    int makeDue(String destination, @Nullable String messageId, Instant time) {
        String update = "UPDATE " + table + " SET NEXT_ATTEMPT = ? WHERE DESTINATION = ?";
        return messageId == null
                ? jdbc.update(update, new Parameters(time, destination))
                : jdbc.update(update + " AND MESSAGE_ID = ?", new Parameters(time, destination, messageId));
    }

    /** A hold is updated in place, so that an operator's statement that waited for its row still finds it. */
    void save(Collection<Hold> holds) {
        holds.stream().collect(Collectors.groupingBy(Hold::destination)).forEach((destination, some) -> {
            Set<Long> present = find(destination, some.stream().map(Hold::group).toList()).stream()
                    .map(Hold::group)
                    .collect(Collectors.toSet());
            some.stream()
                    .collect(Collectors.groupingBy(hold -> present.contains(hold.group()) ? UPDATE : INSERT))
                    .forEach(
                            (sql, rows) -> jdbc.batchUpdate(sql.formatted(table), rows, rows.size(), HoldTable::write));
        });
    }

    private static void write(PreparedStatement statement, Hold hold) throws SQLException {
        new Parameters(
                        hold.strategy(),
                        hold.messageId(),
                        hold.reason().name(),
                        hold.errorClass(),
                        hold.attempts(),
                        hold.since(),
                        hold.nextAttempt(),
                        hold.destination(),
                        hold.group())
                .setValues(statement);
    }

    void delete(String destination, Collection<Long> groups) {
        for (Dialect.Clause some : among(destination, groups)) {
            jdbc.update(
                    "DELETE FROM " + table + " WHERE " + some.sql(),
                    some.parameters().toArray());
        }
    }

    private static List<Dialect.Clause> among(String destination, Collection<Long> groups) {
        return Dialect.lists(
                        "GROUP_HASH", groups.stream().mapToLong(Long::longValue).toArray())
                .stream()
                .map(new Dialect.Clause("DESTINATION = ?", List.of(destination))::and)
                .toList();
    }

    void deleteAll(String destination) {
        jdbc.update("DELETE FROM " + table + " WHERE DESTINATION = ?", destination);
    }

    private List<Hold> select(String condition, Object... parameters) {
        Calendar utc = SqlRows.utc();
        return jdbc.query(
                "SELECT " + COLUMNS + " FROM " + table + " WHERE " + condition,
                (row, number) -> new Hold(
                        row.getString(1),
                        row.getLong(2),
                        row.getString(3),
                        row.getString(4),
                        Hold.Reason.valueOf(row.getString(5)),
                        row.getString(6),
                        row.getInt(7),
                        row.getTimestamp(8, utc).toInstant(),
                        row.getTimestamp(9, utc).toInstant()),
                parameters);
    }
}
