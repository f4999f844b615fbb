package dev.scsoutbox.internal.jdbc;

import javax.sql.DataSource;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.JdbcTransactionObjectSupport;

/** Begins the library's own transactions, which must never run on a connection of the caller's. */
class OwnTransactionManager extends DataSourceTransactionManager {
    OwnTransactionManager(DataSource dataSource) {
        super(dataSource);
    }

    /**
     * Counts a connection that a JPA transaction has lent as an existing transaction. The superclass would take that
     * connection for a free one, and commit it.
     */
    @Override
    protected boolean isExistingTransaction(Object transaction) {
        JdbcTransactionObjectSupport bound = (JdbcTransactionObjectSupport) transaction;
        return super.isExistingTransaction(transaction)
                || (bound.hasConnectionHolder() && !bound.getConnectionHolder().isSynchronizedWithTransaction());
    }
}
