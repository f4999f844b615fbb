package dev.scsoutbox.internal.jdbc;

import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.internal.cdc.CdcProperties;
import dev.scsoutbox.internal.config.TrainingRun;
import dev.scsoutbox.internal.outbox.Storage;
import dev.scsoutbox.internal.store.AtomicRepairs;
import dev.scsoutbox.internal.store.DedicatedConnection;
import dev.scsoutbox.internal.store.Repairs;
import dev.scsoutbox.internal.store.SharedState;
import dev.scsoutbox.internal.transaction.TransactionTracker;
import dev.scsoutbox.store.NewMessage;
import java.util.stream.Stream;

/** Brings the outbox's own tables up to date, checks them and the server, and opens the store on them. */
record SqlOutbox(SqlDatabases databases, TableName table, Tables tables, boolean forCdc) {

    static final String DEFAULT_TABLE = "SCS_OUTBOX";

    private static final TableName LOCK = TableName.of("jdbc", null, "shedlock");

    static SqlOutbox prepare(SqlDatabases databases, TableName table, boolean needsLockTable, CdcProperties cdc) {
        TrainingRun.otherwise(() -> prepareTables(databases, table, needsLockTable));
        TableName messages = databases.locate(table);
        if (cdc.capture()) {
            TrainingRun.otherwise(new CdcSchema(databases, messages, cdc)::prepareTable);
        }
        return new SqlOutbox(
                databases,
                messages,
                new Tables(
                        messages.toString(),
                        databases.locate(table.with(HoldTable.SUFFIX)).toString(),
                        databases.locate(table.with(StateTable.SUFFIX)).toString(),
                        databases.locate(table.with(JdbcMoves.DEAD_SUFFIX)).toString(),
                        databases.locate(table.with(JdbcTimetable.SUFFIX)).toString(),
                        (needsLockTable ? databases.locate(LOCK) : LOCK).toString()),
                cdc.capture());
    }

    Storage open(TransactionTracker transactions, TableName configured) {
        Database application = databases.application();
        Database relay = databases.relay();
        boolean flushes = !TrainingRun.isActive() && application.dialect().showsCommitsEarly(application.jdbc());
        CallersConnection caller =
                new CallersConnection(application, databases.callers(), new HomeDatabase(application), transactions);
        Insert<NewMessage> insert = Insert.intoOutbox(application.dialect(), tables.messages(), forCdc);
        OutboxMessageRepository store = new JdbcOutboxMessageRepository(caller, insert, relay, tables, flushes);
        if (!relay.dataSource().equals(application.dataSource())) {
            TrainingRun.otherwise(() -> DedicatedConnection.verify(
                    SqlDatabases.DEDICATED_POOL,
                    store,
                    new JdbcOutboxMessageRepository(caller, insert, application, tables, flushes)));
        }
        SharedState state = new JdbcSharedState(relay, tables, configured);
        // A requeued or replayed message is never for a connector, and so has no transaction id.
        Repairs repairs = new AtomicRepairs(
                new JdbcMoves(relay, tables, Insert.intoOutbox(relay.dialect(), tables.messages(), false)));
        return new Storage(
                store,
                new JdbcOperationsStore(databases, tables),
                repairs,
                state,
                new JdbcTimetable(caller, relay, tables.scheduled(), new DueRows(relay, tables, insert, state)),
                this);
    }

    private static void prepareTables(SqlDatabases databases, TableName table, boolean needsLockTable) {
        SchemaInitializer schema = databases.schema();
        Database application = databases.application();
        application.dialect().verifyServer(application.jdbc());
        Stream<String> files =
                needsLockTable ? Stream.of("schema", "upgrade", "shedlock") : Stream.of("schema", "upgrade");
        databases.prepare(
                files.map(name -> "dev/scsoutbox/jdbc/" + name).toList(),
                DEFAULT_TABLE,
                table,
                MessageTable.COLUMNS + ", DESTINATION, PARKED, "
                        + application.dialect().size());
        application.dialect().verifyPositions(application.jdbc(), table.toString());
        schema.verify(table + HoldTable.SUFFIX, HoldTable.COLUMNS);
        schema.verify(table + StateTable.SUFFIX, StateTable.COLUMNS);
        schema.verify(table + JdbcMoves.DEAD_SUFFIX, JdbcMoves.DEAD_COLUMNS);
        schema.verify(table + JdbcTimetable.SUFFIX, SqlRows.SUMMARY + ", SEQ, DUE_AT, NAME");
        if (needsLockTable) {
            schema.verify(LOCK.toString(), "name, lock_until, locked_at, locked_by");
        }
    }
}
