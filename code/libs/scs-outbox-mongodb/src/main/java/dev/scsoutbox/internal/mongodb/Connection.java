package dev.scsoutbox.internal.mongodb;

import com.mongodb.ClientSessionOptions;
import com.mongodb.ReadConcern;
import com.mongodb.ReadPreference;
import com.mongodb.TransactionOptions;
import com.mongodb.WriteConcern;
import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import dev.scsoutbox.internal.transaction.TransactionTracker;
import dev.scsoutbox.store.UnusableTransaction;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.bson.BsonDocument;
import org.springframework.data.mongodb.MongoDatabaseFactory;
import org.springframework.data.mongodb.MongoDatabaseUtils;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** A client's database, used with the library's own concerns and sessions, whatever the client's defaults are. */
record Connection(MongoDatabaseFactory factory) {

    /** How long to wait for a majority. A replica set with an arbiter keeps its primary when it has none to offer. */
    static final Duration PATIENCE = Duration.ofSeconds(10);

    private static final WriteConcern MAJORITY =
            WriteConcern.MAJORITY.withWTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS);

    private static final TransactionOptions TRANSACTION = TransactionOptions.builder()
            .readPreference(ReadPreference.primary())
            .readConcern(ReadConcern.SNAPSHOT)
            .writeConcern(WriteConcern.MAJORITY)
            // The driver would retry a write concern's own timeout for two minutes.
            .maxCommitTime(PATIENCE.toSeconds(), TimeUnit.SECONDS)
            .build();

    MongoDatabase database() {
        return factory.getMongoDatabase()
                .withReadPreference(ReadPreference.primary())
                .withReadConcern(ReadConcern.LOCAL)
                .withWriteConcern(MAJORITY);
    }

    MongoCollection<BsonDocument> collection(String name) {
        return database().getCollection(name, BsonDocument.class);
    }

    /** Not through the application's template, which may be set to ignore transactions. */
    MongoCollection<BsonDocument> asTheCaller(String name) {
        // Inside a Kafka transaction synchronization is off, and Spring Data would then leave out the session that is
        // still bound.
        boolean off = !TransactionSynchronizationManager.isSynchronizationActive()
                && MongoDatabaseUtils.isTransactionActive(factory);
        if (off) {
            TransactionSynchronizationManager.initSynchronization();
        }
        try {
            return MongoDatabaseUtils.getDatabase(factory).getCollection(name, BsonDocument.class);
        } finally {
            if (off) {
                TransactionSynchronizationManager.clearSynchronization();
            }
        }
    }

    /** Throws unless a writable transaction of the caller's is in progress. */
    MongoCollection<BsonDocument> inCurrentTransaction(TransactionTracker transactions, String name) {
        transactions.requireUsable(factory);
        checkTransaction().ifPresent(problem -> {
            throw problem.exception();
        });
        return asTheCaller(name);
    }

    /** The driver knows exactly whether its session is in a transaction. */
    Optional<UnusableTransaction> checkTransaction() {
        if (MongoDatabaseUtils.isTransactionActive(factory)) {
            return Optional.empty();
        }
        return Optional.of(
                TransactionSynchronizationManager.hasResource(factory)
                        ? UnusableTransaction.COMPLETED
                        : UnusableTransaction.FOREIGN);
    }

    /** A session in which each read sees at least what the one before it saw. */
    ClientSession session() {
        return factory.getSession(
                ClientSessionOptions.builder().causallyConsistent(true).build());
    }

    <T> T inTransaction(Function<ClientSession, T> work) {
        try (ClientSession session = session()) {
            return session.withTransaction(() -> work.apply(session), TRANSACTION);
        }
    }
}
