package dev.scsoutbox.mongodb;

import com.mongodb.MongoWriteException;
import com.mongodb.client.MongoCollection;
import dev.scsoutbox.store.NewMessage;
import dev.scsoutbox.store.TransactionTracker;
import dev.scsoutbox.store.UnusableTransaction;
import org.bson.BsonDocument;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.dao.support.DataAccessUtils;
import org.springframework.data.mongodb.MongoDatabaseFactory;
import org.springframework.data.mongodb.MongoDatabaseUtils;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Inserts messages through the application's own client. */
final class DocumentInserter {

    private final MongoDatabaseFactory factory;
    private final MongoCollection<BsonDocument> collection;
    private final TransactionTracker transactions;
    private final String name;

    DocumentInserter(Connection connection, TransactionTracker transactions, String name) {
        this.factory = connection.factory();
        this.collection = connection.collection(name);
        this.transactions = transactions;
        this.name = name;
    }

    void inCurrentTransaction(NewMessage message) {
        transactions.requireUsable(factory);
        if (!MongoDatabaseUtils.isTransactionActive(factory)) {
            boolean bound = TransactionSynchronizationManager.hasResource(factory);
            throw (bound ? UnusableTransaction.COMPLETED : UnusableTransaction.FOREIGN).exception();
        }
        // Not through the application's template, which may be set to ignore transactions.
        insert(MongoDatabaseUtils.getDatabase(factory).getCollection(name, BsonDocument.class), message);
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
            throw DataAccessUtils.translateIfNecessary(e, factory.getExceptionTranslator());
        }
    }
}
