package dev.scsoutbox.jdbc;

import dev.scsoutbox.OutboxMessageRepository;
import java.util.ArrayList;
import java.util.List;

/** Brings the schema up to date, checks it, and opens the store on it. */
final class JdbcStoreFactory {

    private static final String DDL = "dev/scsoutbox/jdbc/";

    private JdbcStoreFactory() {}

    static OutboxMessageRepository open(
            Database application,
            Database relay,
            TransactionTracker transactions,
            JdbcOutboxProperties properties,
            boolean needsLockTable) {
        TableName table = properties.table();
        SchemaInitializer schema = new SchemaInitializer(application, properties.initializeSchema());
        List<String> files = new ArrayList<>(List.of(DDL + "schema", DDL + "upgrade"));
        if (needsLockTable) {
            files.add(DDL + "shedlock");
        }
        schema.apply(files, "SCS_OUTBOX", table);
        schema.verify(
                table.toString(),
                MessageTable.COLUMNS + ", DESTINATION, PARKED, "
                        + application.dialect().size());
        schema.verify(table + HoldTable.SUFFIX, HoldTable.COLUMNS);
        if (needsLockTable) {
            schema.verify("shedlock", "name, lock_until, locked_at, locked_by");
        }
        if (!relay.dataSource().equals(application.dataSource())) {
            DedicatedPool.verify(relay, application, table);
        }
        return new JdbcOutboxMessageRepository(new MessageInserter(application, transactions, table), relay, table);
    }
}
