package dev.scsoutbox.jdbc;

import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.store.DedicatedConnection;
import dev.scsoutbox.store.TransactionTracker;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.sql.init.DatabaseInitializationMode;

/** The application's pool and the relay's, which may be the same. For the library's own modules. */
public final class SqlDatabases {

    static final String DEDICATED_POOL = "outboxPublishingDataSource";

    private final Database application;
    private final Database relay;
    private final SchemaInitializer schema;

    SqlDatabases(DataSource application, @Nullable DataSource dedicated, DatabaseInitializationMode mode) {
        this.application = new Database(application);
        this.relay = dedicated != null ? new Database(dedicated) : this.application;
        this.schema = new SchemaInitializer(this.application, mode);
    }

    /**
     * Applies what is missing of the class path's files {@code <name>-<platform>.sql}, in which the table has its
     * default name, and checks that it then has these columns.
     */
    public void prepare(List<String> files, String defaultName, TableName table, String columns) {
        schema.apply(files, defaultName, table);
        schema.verify(table.toString(), columns);
    }

    /** Inserts rows through the relay's pool, in a transaction of their own. The first column gets the database's time. */
    public <T> void insert(
            TableName table, String timeColumn, List<Column<T>> columns, List<T> rows, Duration timeout) {
        String into = columns.stream()
                .map(Column::name)
                .collect(Collectors.joining(", ", "INSERT INTO " + table + " (" + timeColumn + ", ", ") "));
        relay.inTransaction(() -> relay.dialect()
                .rowSources(columns, rows)
                .forEach(source -> relay.jdbc().update(into + source.sql(), statement -> {
                    statement.setQueryTimeout((int) timeout.toSeconds());
                    for (int i = 0; i < source.parameters().size(); i++) {
                        Object value = source.parameters().get(i);
                        if (value instanceof Instant time) {
                            statement.setTimestamp(i + 1, Timestamp.from(time), utc());
                        } else {
                            statement.setObject(i + 1, value);
                        }
                    }
                })));
    }

    /** For columns that have no time zone, which hold UTC. */
    static Calendar utc() {
        return Calendar.getInstance(TimeZone.getTimeZone(ZoneOffset.UTC), Locale.ROOT);
    }

    /** Brings the outbox's schema up to date, checks it, and opens the store on it. */
    OutboxMessageRepository openStore(TableName table, TransactionTracker transactions, boolean needsLockTable) {
        Stream<String> files =
                needsLockTable ? Stream.of("schema", "upgrade", "shedlock") : Stream.of("schema", "upgrade");
        prepare(
                files.map(name -> "dev/scsoutbox/jdbc/" + name).toList(),
                "SCS_OUTBOX",
                table,
                MessageTable.COLUMNS + ", DESTINATION, PARKED, "
                        + application.dialect().size());
        schema.verify(table + HoldTable.SUFFIX, HoldTable.COLUMNS);
        schema.verify(table + StateTable.SUFFIX, StateTable.COLUMNS);
        if (needsLockTable) {
            schema.verify("shedlock", "name, lock_until, locked_at, locked_by");
        }
        MessageInserter inserter = new MessageInserter(application, transactions, table);
        OutboxMessageRepository store = new JdbcOutboxMessageRepository(inserter, relay, table);
        if (!relay.dataSource().equals(application.dataSource())) {
            DedicatedConnection.verify(
                    DEDICATED_POOL, store, new JdbcOutboxMessageRepository(inserter, application, table));
        }
        return store;
    }
}
