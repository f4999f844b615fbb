package dev.scsoutbox.internal.mongodb;

import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import dev.scsoutbox.internal.config.ErrorText;
import dev.scsoutbox.internal.store.TransactionTracker;
import dev.scsoutbox.store.NewMessage;
import dev.scsoutbox.store.UnusableTransaction;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.bson.BsonDocument;
import org.bson.Document;
import org.springframework.dao.support.DataAccessUtils;

/** Inserts messages through the application's own client. */
final class DocumentInserter {

    private final Connection connection;
    private final MongoDatabase home;
    private final MongoCollection<BsonDocument> collection;
    private final TransactionTracker transactions;
    private final String name;

    /** The clients that are known to lead to the relay's replica set. */
    private final Set<Object> clients = ConcurrentHashMap.newKeySet();

    DocumentInserter(Connection connection, TransactionTracker transactions, String name) {
        this.connection = connection;
        this.home = connection.database();
        this.collection = connection.collection(name);
        this.transactions = transactions;
        this.name = name;
        clients.add(currentClient());
    }

    void inCurrentTransaction(NewMessage message) {
        MongoCollection<BsonDocument> target = connection.inCurrentTransaction(transactions, name);
        requireHome(target);
        insert(target, message);
    }

    void inOwnTransaction(NewMessage message) {
        insert(collection, message);
    }

    /** A factory that follows a tenant can lead to another database, or to one of the same name on other servers. */
    private void requireHome(MongoCollection<BsonDocument> target) {
        Object client = currentClient();
        if (!target.getNamespace().equals(collection.getNamespace())
                || !(clients.contains(client)
                        || primaryOf(connection.database()).equals(primaryOf(home)))) {
            throw UnusableTransaction.NO_RELAY.exception();
        }
        clients.add(client);
    }

    private Object currentClient() {
        try (ClientSession session = connection.session()) {
            return session.getOriginator();
        }
    }

    private static Object primaryOf(MongoDatabase database) {
        return database.runCommand(new Document("hello", 1))
                .getEmbedded(List.of("topologyVersion", "processId"), Object.class);
    }

    private void insert(MongoCollection<BsonDocument> target, NewMessage message) {
        try {
            target.insertOne(MessageDocuments.toDocument(message));
        } catch (RuntimeException e) {
            throw ErrorText.discreet(
                    DataAccessUtils.translateIfNecessary(e, connection.factory().getExceptionTranslator()));
        }
    }
}
