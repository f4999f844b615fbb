package dev.scsoutbox.internal.jdbc;

import static java.util.Objects.requireNonNullElse;

import dev.scsoutbox.internal.config.TrainingRun;
import dev.scsoutbox.internal.store.Summary;
import dev.scsoutbox.internal.transaction.TransactionTracker;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.sql.init.DatabaseInitializationMode;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowMapper;

/** One database, through the application's pool and through the relay's, which may be the same. */
public final class SqlDatabases {

    /** The bytes of a row's headers and payload, as an expression. */
    public static final String SIZE = "OCTET_LENGTH(HEADERS) + OCTET_LENGTH(PAYLOAD)";

    static final String SUMMARY = "ID, BINDING_NAME, DESTINATION, CAPTURED_AT, HEADERS, " + SIZE;

    static final String DEDICATED_POOL = "outboxPublishingDataSource";

    private final Database application;
    private final Database relay;

    /** What the application's transactions bind their connection under. It may be a router in front of the pool. */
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
     * Applies what is missing of the class path's files {@code <name>-<platform>.sql}, in which the table has its
     * default name, and checks that it then has these columns.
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

    /** Inserts rows through the relay's pool, in a transaction of their own. The first column gets the database's time. */
    public <T> void insert(
            TableName table, String timeColumn, List<Column<T>> columns, List<T> rows, Duration timeout) {
        String into = "INSERT INTO " + table + " (" + timeColumn + ", " + Column.names(columns) + ") ";
        relay.inTransaction(() -> relay.dialect()
                .rowSources(relay.dialect().now(), columns, rows)
                .forEach(source -> relay.jdbc().update(into + source.sql(), statement -> {
                    statement.setQueryTimeout((int) timeout.toSeconds());
                    new Parameters(source.parameters().toArray()).setValues(statement);
                })));
    }

    /** Runs a query through the relay's pool. A parameter may be an {@code Instant}. */
    public <T> List<T> query(String sql, RowMapper<T> mapper, Object... parameters) {
        return relay.call(() -> relay.jdbc().query(sql, new Parameters(parameters), mapper));
    }

    /** Runs a statement through the relay's pool, in a transaction of its own, and returns how many rows it changed. */
    public int update(String sql, Object... parameters) {
        return relay.call(() -> relay.jdbc().update(sql, new Parameters(parameters)));
    }

    /** Inserts rows whose key is free, in the caller's transaction. The first column gets the database's time. */
    public <T> AbsentRows<T> absentRows(
            TransactionTracker transactions, TableName table, String timeColumn, List<Column<T>> key) {
        return new AbsentRows<>(new JdbcTemplate(callers), application.dialect(), transactions, table, timeColumn, key);
    }

    public static Instant time(ResultSet row, int column) throws SQLException {
        return row.getTimestamp(column, utc()).toInstant();
    }

    DataSource callers() {
        return callers;
    }

    Database relay() {
        return relay;
    }

    Database application() {
        return application;
    }

    SchemaInitializer schema() {
        return schema;
    }

    /** Deletes rows through the relay's pool, and returns how many. */
    public int deleteByIds(String table, List<String> ids) {
        return ids.isEmpty() ? 0 : update("DELETE FROM " + table + " WHERE " + idIn(ids), ids.toArray());
    }

    public List<Summary> summaries(String table, List<String> ids) {
        return ids.isEmpty()
                ? List.of()
                : query(
                        "SELECT " + SUMMARY + " FROM " + table + " WHERE " + idIn(ids),
                        (row, number) -> summary(row),
                        ids.toArray());
    }

    /** Reads the distinct destinations from an index that begins with them. */
    public List<String> destinations(TableName table) {
        return query(relay.dialect().destinations(table.toString()), (row, number) -> row.getString(1));
    }

    /** The clause that ends a query after so many rows. */
    public String limit(int rows) {
        return relay.dialect().limit(rows);
    }

    /** A condition with a placeholder for each of at least one id. */
    public static String idIn(List<String> ids) {
        return "ID IN (" + "?, ".repeat(ids.size() - 1) + "?)";
    }

    static Summary summary(ResultSet row) throws SQLException {
        return new Summary(
                row.getString(1),
                requireNonNullElse(row.getString(2), ""),
                row.getString(3),
                time(row, 4),
                row.getString(5),
                row.getLong(6));
    }

    /** For columns that have no time zone, which hold UTC. */
    static Calendar utc() {
        return Calendar.getInstance(TimeZone.getTimeZone(ZoneOffset.UTC), Locale.ROOT);
    }
}
