package dev.scsoutbox.internal.jdbc;

import dev.scsoutbox.internal.config.ErrorText;
import dev.scsoutbox.internal.store.TransactionTracker;
import dev.scsoutbox.store.NewMessage;
import dev.scsoutbox.store.UnusableTransaction;
import org.springframework.dao.DataAccessException;

/** Inserts messages through the application's own pool. */
final class MessageInserter {

    private static final String FOR_CDC = """
            INSERT INTO %s (ID, BINDING_NAME, CAPTURED_AT, DESTINATION, HEADERS, PAYLOAD, TRANSACTION_ID)
            VALUES (?, ?, CURRENT_TIMESTAMP, ?, ?, ?, pg_current_xact_id())""";

    private final Database database;
    private final HomeDatabase home;
    private final TransactionTracker transactions;
    private final String insert;

    MessageInserter(
            Database database, HomeDatabase home, TransactionTracker transactions, String table, boolean forCdc) {
        this.home = home;
        this.database = database;
        this.transactions = transactions;
        this.insert = forCdc ? FOR_CDC.formatted(table) : statement(table, database.dialect());
    }

    static String into(String table) {
        return "INSERT INTO " + table + " (ID, BINDING_NAME, CAPTURED_AT, DESTINATION, HEADERS, PAYLOAD) ";
    }

    static String statement(String table, Dialect dialect) {
        return into(table) + "VALUES (?, ?, " + dialect.now() + ", ?, ?, ?)";
    }

    void inCurrentTransaction(NewMessage message) {
        transactions.requireUsable(database.dataSource());
        insert(message);
    }

    void inOwnTransaction(NewMessage message) {
        database.inTransaction(() -> insert(message));
    }

    private void insert(NewMessage message) {
        try {
            database.jdbc().update(insert, statement -> {
                // Only now is it known whether a JTA transaction has enlisted this pool.
                if (statement.getConnection().getAutoCommit()) {
                    throw UnusableTransaction.FOREIGN.exception();
                }
                home.require(statement.getConnection());
                statement.setString(1, message.id());
                statement.setString(2, message.bindingName());
                statement.setString(3, message.destination());
                statement.setString(4, message.headers());
                statement.setBytes(5, message.payload());
            });
        } catch (DataAccessException e) {
            throw ErrorText.discreet(e);
        }
    }
}
