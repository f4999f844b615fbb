package dev.scsoutbox.internal.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.JdbcTransactionObjectSupport;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionSystemException;
import org.springframework.transaction.support.DefaultTransactionStatus;

/**
 * Lends a connection on which each statement commits by itself, whatever the pool's setting. A process that freezes
 * between a write and its commit would otherwise keep the rows locked, and stall its successor.
 */
final class AutoCommitManager extends OwnTransactionManager {

    AutoCommitManager(DataSource dataSource) {
        super(dataSource);
    }

    @Override
    protected void prepareTransactionalConnection(Connection connection, TransactionDefinition definition)
            throws SQLException {
        connection.setAutoCommit(true);
    }

    @Override
    protected void doCommit(DefaultTransactionStatus status) {
        restore(status.getTransaction());
    }

    @Override
    protected void doRollback(DefaultTransactionStatus status) {
        restore(status.getTransaction());
    }

    private static void restore(Object transaction) {
        try {
            ((JdbcTransactionObjectSupport) transaction)
                    .getConnectionHolder()
                    .getConnection()
                    .setAutoCommit(false);
        } catch (SQLException e) {
            throw new TransactionSystemException("The connection is broken", e);
        }
    }
}
