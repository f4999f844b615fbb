package dev.scsoutbox.inbox;

import dev.scsoutbox.internal.jdbc.AbsentRows;
import dev.scsoutbox.internal.jdbc.Column;
import dev.scsoutbox.internal.jdbc.SqlDatabases;
import dev.scsoutbox.internal.jdbc.TableName;
import dev.scsoutbox.internal.transaction.TransactionTracker;
import java.time.Instant;
import java.util.List;

/** The inbox table. Its primary key makes a second delivery wait for the first one's transaction. */
record JdbcInboxStore(SqlDatabases databases, TableName table, AbsentRows<InboxKey> rows) implements InboxStore {

    private static final String COLUMNS = "CONSUMER, DESTINATION, ID, RECEIVED_AT";
    private static final List<Column<InboxKey>> KEY = List.of(
            new Column<>("CONSUMER", Column.Type.TEXT, InboxKey::consumer),
            new Column<>("DESTINATION", Column.Type.TEXT, InboxKey::destination),
            new Column<>("ID", Column.Type.TEXT, InboxKey::id));

    static InboxStore open(SqlDatabases databases, TableName table, TransactionTracker transactions) {
        databases.prepare(List.of("dev/scsoutbox/inbox/schema"), "SCS_INBOX", table, COLUMNS);
        return new JdbcInboxStore(databases, table, databases.absentRows(transactions, table, "RECEIVED_AT", KEY));
    }

    @Override
    public List<InboxKey> add(List<InboxKey> keys) {
        return rows.insert(keys).orElseThrow(() -> new Inbox.InProgress(null));
    }

    @Override
    public int deleteBefore(Instant time, int limit) {
        List<Instant> oldest = databases.query(
                "SELECT RECEIVED_AT FROM " + table + " WHERE RECEIVED_AT < ? ORDER BY RECEIVED_AT "
                        + databases.limit(limit),
                (row, number) -> SqlDatabases.time(row, 1),
                time);
        return oldest.isEmpty()
                ? 0
                : databases.update("DELETE FROM " + table + " WHERE RECEIVED_AT <= ?", oldest.get(oldest.size() - 1));
    }

    @Override
    public void eraseAll() {
        databases.update("DELETE FROM " + table);
    }
}
