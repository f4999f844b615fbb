package dev.scsoutbox.internal.jdbc;

import static java.util.Objects.requireNonNullElseGet;

import dev.scsoutbox.internal.config.ErrorText;
import dev.scsoutbox.internal.transaction.TransactionTracker;
import dev.scsoutbox.store.NewMessage;
import dev.scsoutbox.store.UnusableTransaction;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;
import org.springframework.jdbc.UncategorizedSQLException;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Inserts messages through the application's own pool. */
final class MessageInserter {
    private static final List<Column<NewMessage>> COLUMNS = List.of(
            new Column<>("ID", Column.Type.TEXT, NewMessage::id),
            new Column<>("BINDING_NAME", Column.Type.TEXT, NewMessage::bindingName),
            new Column<>("DESTINATION", Column.Type.TEXT, NewMessage::destination),
            new Column<>("HEADERS", Column.Type.TEXT, NewMessage::headers),
            new Column<>("PAYLOAD", Column.Type.BYTES, NewMessage::payload));

    private final Database database;
    private final DataSource callers;
    private final HomeDatabase home;
    private final TransactionTracker transactions;
    private final String into;
    private final String computed;

    MessageInserter(
            Database database,
            DataSource callers,
            HomeDatabase home,
            TransactionTracker transactions,
            String table,
            boolean forCdc) {
        this.home = home;
        this.callers = callers;
        this.database = database;
        this.transactions = transactions;
        this.into = "INSERT INTO " + table + " (CAPTURED_AT, " + (forCdc ? "TRANSACTION_ID, " : "")
                + Column.names(COLUMNS) + ") ";
        this.computed = database.dialect().now() + (forCdc ? ", pg_current_xact_id()" : "");
    }

    static String into(String table) {
        return "INSERT INTO " + table + " (ID, BINDING_NAME, CAPTURED_AT, DESTINATION, HEADERS, PAYLOAD) ";
    }

    /** Inserts through the connection that the relay's pool has in a transaction. */
    static void append(Database database, String table, List<NewMessage> messages) {
        Dialect.valueLists(database.dialect().now(), COLUMNS, messages)
                .forEach(rows -> database.jdbc()
                        .update(
                                "INSERT INTO " + table + " (CAPTURED_AT, " + Column.names(COLUMNS) + ") " + rows.sql(),
                                new Parameters(rows.parameters().toArray())));
    }

    DataSource dataSource() {
        return callers;
    }

    Optional<UnusableTransaction> check() {
        return withConnection(callers, this::problemOf);
    }

    void inCurrentTransaction(List<NewMessage> messages) {
        withConnection(callers, connection -> {
            // Under JTA this may be another connection than the one that was checked.
            problemOf(connection).ifPresent(problem -> {
                throw problem.exception();
            });
            return insert(connection, messages, true);
        });
    }

    /** Uses the connection that the thread holds, unless a transaction is running on it or it may lead to a replica. */
    void inOwnTransaction(List<NewMessage> messages) {
        boolean done = TransactionSynchronizationManager.hasResource(dataSource())
                && withConnection(
                        callers,
                        held -> home.isKnown(held)
                                && (held.getAutoCommit() || transactions.hasEnded(dataSource()))
                                && insertAndCommit(held, messages));
        if (!done && !messages.isEmpty()) {
            database.inTransaction(() -> withConnection(database.dataSource(), own -> insert(own, messages, false)));
        }
    }

    private Optional<UnusableTransaction> problemOf(Connection connection) throws SQLException {
        if (connection.getAutoCommit()) {
            // JPA lends its connection without synchronizing it, and Hibernate restores auto-commit as soon as it has
            // committed.
            boolean lent =
                    TransactionSynchronizationManager.getResource(dataSource()) instanceof ConnectionHolder holder
                            && !holder.isSynchronizedWithTransaction();
            return Optional.of(lent ? UnusableTransaction.COMPLETED : UnusableTransaction.FOREIGN);
        }
        return home.isReachedBy(connection) ? Optional.empty() : Optional.of(UnusableTransaction.NO_RELAY);
    }

    private boolean insertAndCommit(Connection connection, List<NewMessage> messages) throws SQLException {
        boolean manual = !connection.getAutoCommit();
        boolean readOnly = connection.isReadOnly();
        if (readOnly) {
            // The mode can only change between transactions.
            if (manual) {
                connection.rollback();
            }
            connection.setReadOnly(false);
        }
        try {
            insert(connection, messages, false);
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

    private boolean insert(Connection connection, List<NewMessage> messages, boolean withinTimeout)
            throws SQLException {
        Dialect dialect = database.dialect();
        for (Dialect.Clause rows : messages.size() > 1
                ? dialect.rowSources(computed, COLUMNS, messages)
                : Dialect.valueLists(computed, COLUMNS, messages)) {
            try (PreparedStatement statement = connection.prepareStatement(into + rows.sql())) {
                if (withinTimeout) {
                    DataSourceUtils.applyTransactionTimeout(statement, dataSource());
                }
                new Parameters(rows.parameters().toArray()).setValues(statement);
                statement.executeUpdate();
            }
        }
        return true;
    }

    /**
     * Not through the template. It would apply the timeout of a transaction that has ended, and under JTA leave a connection bound
     * that the commit closes, for the application's callbacks to trip over.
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
