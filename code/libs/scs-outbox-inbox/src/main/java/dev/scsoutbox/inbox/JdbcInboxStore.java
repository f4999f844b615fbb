package dev.scsoutbox.inbox;

import dev.scsoutbox.internal.jdbc.AbsentRows;
import dev.scsoutbox.internal.jdbc.Column;
import dev.scsoutbox.internal.jdbc.SqlDatabases;
import dev.scsoutbox.internal.jdbc.SqlRows;
import dev.scsoutbox.internal.jdbc.TableName;
import dev.scsoutbox.internal.transaction.TransactionTracker;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.ToIntFunction;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.BadSqlGrammarException;

/** The inbox table. Its primary key makes a second delivery wait for the first one's transaction. */
record JdbcInboxStore(SqlDatabases databases, InboxTables tables, AbsentRows<InboxKey> rows) implements InboxStore {

    private static final String COLUMNS = "CONSUMER, DESTINATION, ID, RECEIVED_AT";
    private static final List<Column<InboxKey>> KEY = List.of(
            new Column<>("CONSUMER", Column.Type.TEXT, InboxKey::consumer),
            new Column<>("DESTINATION", Column.Type.TEXT, InboxKey::destination),
            new Column<>("ID", Column.Type.TEXT, InboxKey::id));

    /** The SQL states of PostgreSQL, and of the other products. */
    private static final Set<String> NO_SUCH_TABLE = Set.of("42P01", "42S02");

    /** The error codes of MySQL and of H2. */
    private static final Set<Integer> NO_SUCH_SCHEMA = Set.of(1049, 90079);

    static InboxStore open(
            SqlDatabases databases, TableName table, TransactionTracker transactions, InboxTables tables) {
        databases.prepare(List.of("dev/scsoutbox/inbox/schema"), "SCS_INBOX", table, COLUMNS);
        return new JdbcInboxStore(databases, tables, databases.absentRows(transactions, table, "RECEIVED_AT", KEY));
    }

    @Override
    public List<InboxKey> add(List<InboxKey> keys) {
        List<InboxKey> added = rows.insert(keys).orElseThrow(() -> new Inbox.InProgress(null));
        tables.noteUse();
        return added;
    }

    @Override
    public int deleteBefore(Instant time, int limit) {
        return inEachTable(table -> deleteBefore(table, time, limit));
    }

    /**
     * Applies a change to every inbox table. A table that no longer exists is forgotten. An error is thrown only after the other tables have had their turn.
     */
    private int inEachTable(ToIntFunction<String> change) {
        int changed = 0;
        DataAccessException failure = null;
        for (String table : tables.all()) {
            try {
                changed += change.applyAsInt(table);
            } catch (BadSqlGrammarException e) {
                if (isGone(e)) {
                    tables.forget(table);
                }
                failure = e;
            }
        }
        if (failure != null) {
            throw failure;
        }
        return changed;
    }

    /** A right that is denied is bad grammar too, and that table must be tried again. */
    private static boolean isGone(BadSqlGrammarException failure) {
        SQLException cause = failure.getSQLException();
        return cause != null
                && (NO_SUCH_TABLE.contains(String.valueOf(cause.getSQLState()))
                        || NO_SUCH_SCHEMA.contains(cause.getErrorCode()));
    }

    private int deleteBefore(String table, Instant time, int limit) {
        List<Instant> oldest = databases
                .relay()
                .query(
                        "SELECT RECEIVED_AT FROM " + table + " WHERE RECEIVED_AT < ? ORDER BY RECEIVED_AT "
                                + databases.relay().limit(limit),
                        (row, number) -> SqlRows.time(row, 1),
                        time);
        return oldest.isEmpty()
                ? 0
                : databases
                        .relay()
                        .update("DELETE FROM " + table + " WHERE RECEIVED_AT <= ?", oldest.get(oldest.size() - 1));
    }
}
