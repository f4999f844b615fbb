package dev.scsoutbox.internal.mongodb;

import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoCollection;
import dev.scsoutbox.internal.errors.ErrorText;
import dev.scsoutbox.store.UnusableTransaction;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.bson.BsonDocument;
import org.springframework.dao.support.DataAccessUtils;
import org.springframework.data.mongodb.MongoDatabaseFactory;

/** Inserts messages through the application's own client. */
final class DocumentInserter {

    private final Callers callers;
    private final MongoCollection<BsonDocument> collection;
    private final Object client;

    DocumentInserter(Connection home, Callers callers, String name) {
        this.callers = callers;
        this.collection = home.collection(name);
        try (ClientSession session = home.session()) {
            this.client = session.getOriginator();
        }
    }

    MongoDatabaseFactory factory() {
        return callers.factory();
    }

    /**
     * Checks that the caller has a transaction in this outbox's database. A factory that follows a tenant can lead to
     * another database, or to one of the same name on other servers.
     */
    Optional<UnusableTransaction> check() {
        ClientSession session = callers.session().orElse(null);
        if (session == null) {
            return Optional.of(callers.problem());
        }
        boolean leadsHome = session.getOriginator().equals(client)
                && factory()
                        .getMongoDatabase()
                        .getName()
                        .equals(collection.getNamespace().getDatabaseName());
        return leadsHome ? Optional.empty() : Optional.of(UnusableTransaction.NO_RELAY);
    }

    void inCurrentTransaction(List<BsonDocument> messages) {
        ClientSession session = callers.requireSession();
        insert(messages, documents -> collection.insertMany(session, documents));
    }

    void inOwnTransaction(List<BsonDocument> messages) {
        if (!messages.isEmpty()) {
            insert(messages, collection::insertMany);
        }
    }

    private void insert(List<BsonDocument> messages, Consumer<List<BsonDocument>> write) {
        try {
            write.accept(messages);
        } catch (RuntimeException e) {
            throw ErrorText.discreet(
                    DataAccessUtils.translateIfNecessary(e, factory().getExceptionTranslator()));
        }
    }
}
