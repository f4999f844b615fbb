package dev.scsoutbox.internal.mongodb;

import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import dev.scsoutbox.internal.config.ErrorText;
import dev.scsoutbox.store.NewMessage;
import dev.scsoutbox.store.UnusableTransaction;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.bson.BsonDocument;
import org.bson.Document;
import org.springframework.dao.support.DataAccessUtils;
import org.springframework.data.mongodb.MongoDatabaseFactory;

/** Inserts messages through the application's own client. */
final class DocumentInserter {

    private final Connection connection;
    private final MongoDatabase home;
    private final MongoCollection<BsonDocument> collection;

    private final String name;

    /** The clients that are known to lead to the relay's replica set. */
    private final Set<Object> clients = ConcurrentHashMap.newKeySet();

    DocumentInserter(Connection connection, String name) {
        this.connection = connection;
        this.home = connection.database();
        this.collection = connection.collection(name);

        this.name = name;
        clients.add(currentClient());
    }

    MongoDatabaseFactory factory() {
        return connection.factory();
    }

    Optional<UnusableTransaction> check() {
        return connection
                .checkTransaction()
                .or(() -> leadsHome() ? Optional.empty() : Optional.of(UnusableTransaction.NO_RELAY));
    }

    void inCurrentTransaction(List<NewMessage> messages) {
        // The tenant may have changed since the first send.
        check().ifPresent(problem -> {
            throw problem.exception();
        });
        insert(connection.asTheCaller(name), messages);
    }

    void inOwnTransaction(List<NewMessage> messages) {
        if (!messages.isEmpty()) {
            insert(collection, messages);
        }
    }

    /** A factory that follows a tenant can lead to another database, or to one of the same name on other servers. */
    private boolean leadsHome() {
        Object client = currentClient();
        MongoDatabase database = connection.database();
        if (!database.getName().equals(home.getName())
                || !(clients.contains(client) || primaryOf(database).equals(primaryOf(home)))) {
            return false;
        }
        clients.add(client);
        return true;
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

    private void insert(MongoCollection<BsonDocument> target, List<NewMessage> messages) {
        try {
            target.insertMany(
                    messages.stream().map(MessageDocuments::toDocument).toList());
        } catch (RuntimeException e) {
            throw ErrorText.discreet(
                    DataAccessUtils.translateIfNecessary(e, connection.factory().getExceptionTranslator()));
        }
    }
}
