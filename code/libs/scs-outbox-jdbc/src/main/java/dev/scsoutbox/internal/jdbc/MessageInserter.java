package dev.scsoutbox.internal.jdbc;

import dev.scsoutbox.internal.store.TransactionTracker;
import dev.scsoutbox.store.NewMessage;
import dev.scsoutbox.store.UnusableTransaction;
import java.sql.SQLException;
import org.springframework.dao.DataIntegrityViolationException;

/** Inserts messages through the application's own pool. */
final class MessageInserter {

    private final Database database;
    private final TransactionTracker transactions;
    private final String insert;
    private final String insertWithRecord;

    MessageInserter(Database database, TransactionTracker transactions, TableName table) {
        this.database = database;
        this.transactions = transactions;
        this.insert = statement(table.toString(), database.dialect());
        this.insertWithRecord = """
                INSERT INTO %s (ID, BINDING_NAME, CAPTURED_AT, DESTINATION, HEADERS, PAYLOAD, KAFKA_RECORD, TRANSACTION_ID)
                VALUES (?, ?, CURRENT_TIMESTAMP, ?, ?, ?, ?, pg_current_xact_id())""".formatted(table);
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
            database.jdbc().update(message.kafkaRecord() != null ? insertWithRecord : insert, statement -> {
                // Only now is it known whether a JTA transaction has enlisted this pool.
                if (statement.getConnection().getAutoCommit()) {
                    throw UnusableTransaction.FOREIGN.exception();
                }
                statement.setString(1, message.id());
                statement.setString(2, message.bindingName());
                statement.setString(3, message.destination());
                statement.setString(4, message.headers());
                statement.setBytes(5, message.payload());
                if (message.kafkaRecord() != null) {
                    statement.setBytes(6, message.kafkaRecord());
                }
            });
        } catch (DataIntegrityViolationException e) {
            // Databases quote the offending row.
            String state = e.getMostSpecificCause() instanceof SQLException cause ? cause.getSQLState() : "unknown";
            throw new DataIntegrityViolationException(
                    "The outbox table refused the row, with SQL state " + state + ". Compare it with the shipped DDL.");
        }
    }
}
