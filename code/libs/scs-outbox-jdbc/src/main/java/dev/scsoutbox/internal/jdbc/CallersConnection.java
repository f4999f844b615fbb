package dev.scsoutbox.internal.jdbc;

import static java.util.Objects.requireNonNullElseGet;

import dev.scsoutbox.internal.errors.ErrorText;
import dev.scsoutbox.internal.transaction.TransactionTracker;
import dev.scsoutbox.store.UnusableTransaction;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;
import org.springframework.jdbc.UncategorizedSQLException;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Runs statements through the application's own pool, on the connection of the caller's transaction where there is one. */
final class CallersConnection {

    private final Database database;
    private final DataSource callers;
    private final HomeDatabase home;
    private final TransactionTracker transactions;

    CallersConnection(Database database, DataSource callers, HomeDatabase home, TransactionTracker transactions) {
        this.home = home;
        this.callers = callers;
        this.database = database;
        this.transactions = transactions;
    }

    DataSource dataSource() {
        return callers;
    }

    Optional<UnusableTransaction> check() {
        return withConnection(callers, this::problemOf);
    }

    /** Returns how many rows the statements have changed. */
    int inCurrentTransaction(List<Dialect.Clause> statements) {
        return withConnection(callers, connection -> {
            // Under JTA this may be another connection than the one that was checked.
            problemOf(connection).ifPresent(problem -> {
                throw problem.exception();
            });
            return execute(connection, statements, true);
        });
    }

    /**
     * Runs the statements and commits them. It reuses the connection that the thread holds, unless a transaction is
     * running on that connection or it may lead to a replica. Otherwise it takes another from the pool.
     */
    void inOwnTransaction(List<Dialect.Clause> statements) {
        boolean done = TransactionSynchronizationManager.hasResource(dataSource())
                && withConnection(
                        callers,
                        held -> home.isKnown(held)
                                && (held.getAutoCommit() || transactions.hasEnded(dataSource()))
                                && executeAndCommit(held, statements));
        if (!done && !statements.isEmpty()) {
            database.inTransaction(() -> withConnection(database.dataSource(), own -> execute(own, statements, false)));
        }
    }

    <T> List<T> query(String sql, RowMapper<T> mapper, Object... parameters) {
        return withConnection(
                callers,
                connection -> new JdbcTemplate(new SingleConnectionDataSource(connection, true))
                        .query(sql, new Parameters(parameters), mapper));
    }

    private Optional<UnusableTransaction> problemOf(Connection connection) throws SQLException {
        if (connection.getAutoCommit()) {
            // Auto-commit is on, so this connection has no transaction. If JPA has lent the connection (it does so
            // without synchronizing it), the transaction has completed: Hibernate restores auto-commit at the commit.
            boolean lent =
                    TransactionSynchronizationManager.getResource(dataSource()) instanceof ConnectionHolder holder
                            && !holder.isSynchronizedWithTransaction();
            return Optional.of(lent ? UnusableTransaction.COMPLETED : UnusableTransaction.FOREIGN);
        }
        return home.isReachedBy(connection) ? Optional.empty() : Optional.of(UnusableTransaction.NO_RELAY);
    }

    private boolean executeAndCommit(Connection connection, List<Dialect.Clause> statements) throws SQLException {
        boolean manual = !connection.getAutoCommit();
        boolean readOnly = connection.isReadOnly();
        if (readOnly) {
            // The read-only mode can only be changed between transactions.
            if (manual) {
                connection.rollback();
            }
            connection.setReadOnly(false);
        }
        try {
            execute(connection, statements, false);
            if (manual) {
                connection.commit();
            }
            return true;
        } catch (SQLException e) {
            if (manual) {
                connection.rollback();
            }
            throw e;
        } finally {
            if (readOnly) {
                connection.setReadOnly(true);
            }
        }
    }

    private int execute(Connection connection, List<Dialect.Clause> statements, boolean withinTimeout)
            throws SQLException {
        int changed = 0;
        for (Dialect.Clause each : statements) {
            try (PreparedStatement statement = connection.prepareStatement(each.sql())) {
                if (withinTimeout) {
                    DataSourceUtils.applyTransactionTimeout(statement, dataSource());
                }
                new Parameters(each.parameters().toArray()).setValues(statement);
                changed += statement.executeUpdate();
            }
        }
        return changed;
    }

    /**
     * Runs work on a connection without {@code JdbcTemplate}. The template would apply the timeout of a transaction
     * that has ended. Under JTA it would also leave a connection bound to the thread, which the commit closes and the
     * application's callbacks would then try to use.
     */
    private <T> T withConnection(DataSource key, ConnectionCallback<T> work) {
        Connection connection = null;
        boolean bound = TransactionSynchronizationManager.hasResource(key);
        try {
            connection = bound
                    ? DataSourceUtils.getConnection(key)
                    : database.dataSource().getConnection();
            return work.doInConnection(connection);
        } catch (SQLException e) {
            String task = "Storing in the outbox";
            throw ErrorText.discreet(requireNonNullElseGet(
                    database.jdbc().getExceptionTranslator().translate(task, null, e),
                    () -> new UncategorizedSQLException(task, null, e)));
        } finally {
            DataSourceUtils.releaseConnection(connection, bound ? key : null);
        }
    }
}
