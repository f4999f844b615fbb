package dev.scsoutbox.internal.jdbc;

import dev.scsoutbox.internal.store.SharedState;
import dev.scsoutbox.internal.store.Timetable;
import dev.scsoutbox.store.NewMessage;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.jdbc.core.RowCallbackHandler;

/** Moves scheduled messages to the outbox inside the database, as {@link Timetable#moveDue} describes. */
record DueRows(Database database, Tables tables, Insert<NewMessage> intoOutbox, SharedState state) {

    /**
     * The kind and name of the row in the shared state that an instance locks while it moves messages, so that only one
     * instance does so at a time.
     */
    private static final String TURN = "mover";

    /**
     * PostgreSQL's statement for a move. It finds the rows by {@code ctid}, which saves a primary-key lookup for each.
     */
    private static final String IN_ONE_STATEMENT = """
        WITH moved AS (DELETE FROM %s WHERE ctid = ANY (ARRAY(SELECT ctid FROM %s)) RETURNING *),
        added AS (%s) SELECT DISTINCT DESTINATION FROM moved""";

    private static final int ROWS_IN_ONE_STATEMENT = 5000;

    Set<String> move(Instant by) {
        state.putIfAbsent(TURN, TURN, TURN);
        return database.call(() -> {
            if (database.jdbc()
                    .queryForList(
                            "SELECT CONTENT FROM " + tables.state() + " WHERE KIND = ? AND NAME = ?"
                                    + database.dialect().skipLocked(),
                            TURN,
                            TURN)
                    .isEmpty()) {
                return Set.of();
            }
            return database.dialect() instanceof PostgresDialect ? inOneStatement(by) : byIds(by);
        });
    }

    private Set<String> inOneStatement(Instant by) {
        return new HashSet<>(database.jdbc()
                .query(
                        IN_ONE_STATEMENT.formatted(
                                tables.scheduled(),
                                lockingFirst(ROWS_IN_ONE_STATEMENT),
                                intoOutbox.from("moved" + JdbcTimetable.BY_DUE_TIME)),
                        new Parameters(by),
                        (row, number) -> row.getString(1)));
    }

    private Set<String> byIds(Instant by) {
        Map<String, String> due = new HashMap<>();
        database.jdbc()
                .query(
                        "SELECT ID, DESTINATION FROM " + lockingFirst(Dialect.MAX_LIST_LENGTH),
                        new Parameters(by),
                        (RowCallbackHandler) row -> due.put(row.getString(1), row.getString(2)));
        if (!due.isEmpty()) {
            List<String> ids = List.copyOf(due.keySet());
            int copied = intoOutbox.copy(database.jdbc(), tables.scheduled(), ids, JdbcTimetable.BY_DUE_TIME);
            if (copied
                    != database.jdbc()
                            .update(database.dialect().deleteListed(tables.scheduled(), ids), ids.toArray())) {
                throw new ConcurrencyFailureException("A scheduled message was cancelled while it was being moved");
            }
        }
        return Set.copyOf(due.values());
    }

    /** The SQL after FROM that selects and locks the first rows that are due. */
    private String lockingFirst(int rows) {
        return database.dialect().using(tables.scheduled(), "BY_DUE_TIME") + " WHERE DUE_AT <= ?"
                + JdbcTimetable.BY_DUE_TIME + database.limit(rows)
                + database.dialect().skipLocked();
    }
}
