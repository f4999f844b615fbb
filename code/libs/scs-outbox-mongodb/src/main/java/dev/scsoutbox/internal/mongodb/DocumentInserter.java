package dev.scsoutbox.internal.mongodb;

import com.mongodb.MongoWriteException;
import com.mongodb.client.MongoCollection;
import dev.scsoutbox.internal.store.TransactionTracker;
import dev.scsoutbox.store.NewMessage;
import org.bson.BsonDocument;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.dao.support.DataAccessUtils;

/** Inserts messages through the application's own client. */
final class DocumentInserter {

    private final Connection connection;
    private final MongoCollection<BsonDocument> collection;
    private final TransactionTracker transactions;
    private final String name;

    DocumentInserter(Connection connection, TransactionTracker transactions, String name) {
        this.connection = connection;
        this.collection = connection.collection(name);
        this.transactions = transactions;
        this.name = name;
    }

    void inCurrentTransaction(NewMessage message) {
        insert(connection.inCurrentTransaction(transactions, name), message);
    }

    void inOwnTransaction(NewMessage message) {
        insert(collection, message);
    }

    private void insert(MongoCollection<BsonDocument> target, NewMessage message) {
        try {
            target.insertOne(MessageDocuments.toDocument(message));
        } catch (MongoWriteException e) {
            // A validator's error quotes the document.
            throw new DataIntegrityViolationException(
                    "The outbox collection refused the document, with error code " + e.getCode() + ".");
        } catch (RuntimeException e) {
            throw DataAccessUtils.translateIfNecessary(e, connection.factory().getExceptionTranslator());
        }
    }
}
