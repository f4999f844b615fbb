package dev.scsoutbox.internal.jdbc;

import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.internal.config.OutboxProperties;
import dev.scsoutbox.internal.config.TrainingRun;
import dev.scsoutbox.internal.store.DedicatedConnection;
import dev.scsoutbox.internal.store.TransactionTracker;
import java.util.stream.Stream;

/** Brings the outbox's own tables up to date, checks them, and opens the store on them. */
record SqlOutbox(SqlDatabases databases, TableName table) {

    static final String DEFAULT_TABLE = "SCS_OUTBOX";

    OutboxMessageRepository open(TransactionTracker transactions, boolean needsLockTable, OutboxProperties.Cdc cdc) {
        Database application = databases.application();
        MessageInserter inserter = new MessageInserter(application, transactions, table);
        OutboxMessageRepository store = new JdbcOutboxMessageRepository(inserter, databases.relay(), table);
        TrainingRun.otherwise(() -> {
            prepareTables(needsLockTable);
            if (cdc.capture()) {
                new CdcSchema(application, databases.schema(), table, cdc).prepare();
            }
            if (!databases.relay().dataSource().equals(application.dataSource())) {
                DedicatedConnection.verify(
                        SqlDatabases.DEDICATED_POOL,
                        store,
                        new JdbcOutboxMessageRepository(inserter, application, table));
            }
        });
        return store;
    }

    private void prepareTables(boolean needsLockTable) {
        SchemaInitializer schema = databases.schema();
        Stream<String> files =
                needsLockTable ? Stream.of("schema", "upgrade", "shedlock") : Stream.of("schema", "upgrade");
        databases.prepare(
                files.map(name -> "dev/scsoutbox/jdbc/" + name).toList(),
                DEFAULT_TABLE,
                table,
                MessageTable.COLUMNS + ", DESTINATION, PARKED, "
                        + databases.application().dialect().size());
        databases
                .application()
                .dialect()
                .verifyPositions(databases.application().jdbc(), table.toString());
        schema.verify(table + HoldTable.SUFFIX, HoldTable.COLUMNS);
        schema.verify(table + StateTable.SUFFIX, StateTable.COLUMNS);
        schema.verify(table + JdbcOperationsStore.DEAD_SUFFIX, JdbcOperationsStore.DEAD_COLUMNS);
        if (needsLockTable) {
            schema.verify("shedlock", "name, lock_until, locked_at, locked_by");
        }
    }
}
