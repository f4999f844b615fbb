package dev.scsoutbox.internal.jdbc;

import dev.scsoutbox.internal.config.TrainingRun;
import dev.scsoutbox.internal.transaction.TransactionTracker;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.sql.init.DatabaseInitializationMode;
import org.springframework.jdbc.core.JdbcTemplate;

/** One database, through the application's pool and through the relay's, which may be the same. */
public final class SqlDatabases {

    static final String DEDICATED_POOL = "outboxPublishingDataSource";

    private final Database application;
    private final Database relay;

    /**
     * The data source under which the application's transactions bind their connection. It may be a router in front of
     * the pool.
     */
    private final DataSource callers;

    private final SchemaInitializer schema;

    SqlDatabases(
            DataSource application,
            DataSource callers,
            @Nullable DataSource dedicated,
            DatabaseInitializationMode mode) {
        this.application = new Database(application);
        this.callers = callers;
        this.relay = dedicated != null ? new Database(dedicated) : this.application;
        this.schema = new SchemaInitializer(this.application, mode);
    }

    /**
     * Runs the missing steps of the DDL files {@code <name>-<platform>.sql} on the class path, in which the table has
     * its default name. It then checks that the table has these columns.
     */
    public void prepare(List<String> files, String defaultName, TableName table, String columns) {
        TrainingRun.otherwise(() -> {
            schema.apply(files, defaultName, table);
            schema.verify(table.toString(), columns);
        });
    }

    /** Returns the table's full name, which means the same whatever schema a connection is in later. */
    public TableName locate(TableName table) {
        return table.locatedIn(application.dialect(), application.jdbc());
    }

    /** The table's full name as the caller's own connection finds it now. */
    public String locateAsTheCaller(TableName table) {
        return table.locatedIn(application.dialect(), new JdbcTemplate(callers)).toString();
    }

    /**
     * Returns an inserter that skips rows whose key is taken, and works in the caller's transaction. {@code timeColumn}
     * gets the database's time.
     */
    public <T> AbsentRows<T> absentRows(
            TransactionTracker transactions, TableName table, String timeColumn, List<Column<T>> key) {
        return new AbsentRows<>(new JdbcTemplate(callers), application.dialect(), transactions, table, timeColumn, key);
    }

    DataSource callers() {
        return callers;
    }

    /** For statements in transactions of their own. */
    public Database relay() {
        return relay;
    }

    Database application() {
        return application;
    }

    SchemaInitializer schema() {
        return schema;
    }
}
