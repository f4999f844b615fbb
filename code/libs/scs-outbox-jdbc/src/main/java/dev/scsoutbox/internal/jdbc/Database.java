package dev.scsoutbox.internal.jdbc;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.internal.config.TrainingRun;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcOperations;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/** A pool, with the library's own templates and transactions. The application's are neither used nor changed. */
public final class Database {

    private final DataSource dataSource;
    private final Dialect dialect;
    private final JdbcTemplate jdbc;
    private final TransactionTemplate transactions;
    private final TransactionTemplate autoCommits;

    Database(DataSource dataSource) {
        this.dataSource = DataSources.bound(dataSource);
        this.dialect = TrainingRun.isActive() ? new Dialect() : Dialect.of(this.dataSource);
        this.jdbc = new JdbcTemplate(this.dataSource);
        this.transactions = new TransactionTemplate(new OwnTransactionManager(this.dataSource));
        transactions.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
        // Use READ COMMITTED whatever the pool's default is. A weaker level would show uncommitted messages, and a
        // stronger one would lock the gaps between rows.
        if (!TrainingRun.isActive()
                && !Objects.equals(
                        jdbc.execute((ConnectionCallback<Integer>) Connection::getTransactionIsolation),
                        Connection.TRANSACTION_READ_COMMITTED)) {
            transactions.setIsolationLevel(TransactionDefinition.ISOLATION_READ_COMMITTED);
        }
        this.autoCommits = new TransactionTemplate(new AutoCommitManager(this.dataSource), transactions);
    }

    DataSource dataSource() {
        return dataSource;
    }

    Dialect dialect() {
        return dialect;
    }

    JdbcTemplate jdbc() {
        return jdbc;
    }

    /** Runs statements in a transaction of their own. */
    void inTransaction(Runnable work) {
        transactions.executeWithoutResult(status -> work.run());
    }

    /** Runs the relay's statements in a transaction of their own. */
    <T> T call(Supplier<T> work) {
        return requireNonNull(transactions.execute(status -> {
            dialect.prepare(jdbc);
            return work.get();
        }));
    }

    void run(Runnable work) {
        inTransaction(() -> {
            dialect.prepare(jdbc);
            work.run();
        });
    }

    /** Runs statements that need not be atomic, in such a way that a frozen process leaves no row locked for long. */
    void runUnlocked(Runnable work) {
        unlocked(dialect::prepare, work);
    }

    /** Like {@link #runUnlocked}, for a write whose commit must wait for the disk. */
    void flush(Runnable work) {
        unlocked(dialect::prepareFlush, work);
    }

    private void unlocked(Consumer<JdbcOperations> prepare, Runnable work) {
        (dialect.endsIdleTransactions() ? transactions : autoCommits).executeWithoutResult(status -> {
            prepare.accept(jdbc);
            work.run();
        });
    }

    /** Runs statements that each commit by themselves, with no round trip besides their own. */
    <T> T callUnlocked(Supplier<T> work) {
        return requireNonNull(autoCommits.execute(status -> work.get()));
    }

    /** Inserts rows in a transaction of their own. The first column gets the database's time. */
    public <T> void insert(
            TableName table, String timeColumn, List<Column<T>> columns, List<T> rows, Duration timeout) {
        String into = "INSERT INTO " + table + " (" + timeColumn + ", " + Column.names(columns) + ") ";
        inTransaction(() -> dialect.rowSources(dialect.now(), columns, rows)
                .forEach(source -> jdbc.update(into + source.sql(), statement -> {
                    statement.setQueryTimeout((int) timeout.toSeconds());
                    new Parameters(source.parameters().toArray()).setValues(statement);
                })));
    }

    /** Runs a query. A parameter may be an {@code Instant}. */
    public <T> List<T> query(String sql, RowMapper<T> mapper, Object... parameters) {
        return call(() -> jdbc.query(sql, new Parameters(parameters), mapper));
    }

    /** Runs a statement in a transaction of its own, and returns how many rows it changed. */
    public int update(String sql, Object... parameters) {
        return call(() -> jdbc.update(sql, new Parameters(parameters)));
    }

    /** Runs a statement for each array of parameters, in one transaction. */
    public void updateEach(String sql, List<Object[]> parameters) {
        run(() -> jdbc.batchUpdate(sql, parameters));
    }

    /** Deletes rows and returns how many. */
    public int deleteByIds(String table, List<String> ids) {
        return ids.isEmpty() ? 0 : update("DELETE FROM " + table + " WHERE " + SqlRows.idIn(ids), ids.toArray());
    }

    /** Reads the distinct destinations from an index that begins with them. */
    public List<String> destinations(TableName table) {
        return query(dialect.destinations(table.toString()), (row, number) -> row.getString(1));
    }

    /** The ORDER BY clause for the rows of one destination, from an index that begins with the destination. */
    public String orderInDestination(String columns) {
        return dialect.orderInDestination(columns);
    }

    /** The clause that ends a query after so many rows. */
    public String limit(int rows) {
        return dialect.limit(rows);
    }
}
