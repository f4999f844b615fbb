package dev.scsoutbox.inbox;

import dev.scsoutbox.internal.jdbc.SqlDatabases;
import dev.scsoutbox.internal.jdbc.TableName;
import dev.scsoutbox.internal.store.TransactionTracker;
import java.time.Instant;
import java.util.List;

/** The inbox table. Its primary key makes a second delivery wait for the first one's transaction. */
record JdbcInboxStore(SqlDatabases databases, TableName table, TransactionTracker transactions) implements InboxStore {

    private static final String COLUMNS = "CONSUMER, DESTINATION, ID, RECEIVED_AT";

    static InboxStore open(SqlDatabases databases, TableName table, TransactionTracker transactions) {
        databases.prepare(List.of("dev/scsoutbox/inbox/schema"), "SCS_INBOX", table, COLUMNS);
        return new JdbcInboxStore(databases, table, transactions);
    }

    @Override
    public boolean add(InboxKey key) {
        return databases.insertIfAbsent(transactions, table, COLUMNS, key.consumer(), key.destination(), key.id());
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
