package dev.scsoutbox.internal.mongodb;

import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoCollection;
import dev.scsoutbox.internal.transaction.TransactionTracker;
import dev.scsoutbox.store.UnusableTransaction;
import java.util.Optional;
import org.bson.BsonDocument;
import org.springframework.data.mongodb.MongoDatabaseFactory;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The application's transactions, which bind their session under this factory. The factory may follow a tenant. */
record Callers(MongoDatabaseFactory factory) {

    /**
     * The session of the transaction in progress. It is read through a hook, because Spring Data only hands it out
     * together with the database of whichever tenant is now set.
     */
    Optional<ClientSession> session() {
        return Optional.ofNullable(TransactionSynchronizationManager.getResource(factory))
                .map(holder -> (ClientSession) MongoHooks.SESSION.get(holder))
                .filter(ClientSession::hasActiveTransaction);
    }

    /** Returns the session of the transaction in progress, and throws if there is none. */
    ClientSession requireSession() {
        return session().orElseThrow(() -> problem().exception());
    }

    /** Why there is no session. */
    UnusableTransaction problem() {
        return TransactionSynchronizationManager.hasResource(factory)
                ? UnusableTransaction.COMPLETED
                : UnusableTransaction.FOREIGN;
    }

    /** A collection of the current tenant's, in the transaction. It throws unless a writable one is in progress. */
    MongoCollection<BsonDocument> inCurrentTransaction(TransactionTracker transactions, String name) {
        transactions.requireUsable(factory);
        return factory.withSession(requireSession()).getMongoDatabase().getCollection(name, BsonDocument.class);
    }
}
