package dev.scsoutbox.internal.mongodb;

import com.mongodb.ClientSessionOptions;
import com.mongodb.ReadConcern;
import com.mongodb.ReadPreference;
import com.mongodb.TransactionOptions;
import com.mongodb.WriteConcern;
import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.bson.BsonDocument;
import org.bson.Document;
import org.springframework.data.mongodb.MongoDatabaseFactory;

/** A client's database, used with the library's own concerns and sessions, whatever the client's defaults are. */
record Connection(MongoDatabaseFactory factory) {

    /**
     * How long to wait for a majority of the replica set. A limit is needed because a set with an arbiter can keep its
     * primary while too few members are up to acknowledge a write.
     */
    static final Duration PATIENCE = Duration.ofSeconds(10);

    private static final WriteConcern MAJORITY =
            WriteConcern.MAJORITY.withWTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS);

    private static final TransactionOptions TRANSACTION = TransactionOptions.builder()
            .readPreference(ReadPreference.primary())
            .readConcern(ReadConcern.SNAPSHOT)
            .writeConcern(WriteConcern.MAJORITY)
            // Limit the commit's time, and not the write concern's, whose timeout the driver would retry for two
            // minutes.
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

    /** A session in which each read sees at least what the one before it saw. */
    ClientSession session() {
        return factory.getSession(
                ClientSessionOptions.builder().causallyConsistent(true).build());
    }

    /** Runs a transaction once. A conflict is thrown, where {@link #inTransaction} would try again until the other transaction has ended. */
    <T> T inOneAttempt(Function<ClientSession, T> work) {
        try (ClientSession session = session()) {
            session.startTransaction(TRANSACTION);
            T result = work.apply(session);
            session.commitTransaction();
            return result;
        }
    }

    <T> T inTransaction(Function<ClientSession, T> work) {
        try (ClientSession session = session()) {
            return session.withTransaction(() -> work.apply(session), TRANSACTION);
        }
    }

    /** The server's time. */
    Instant now() {
        return MessageDocuments.time(database().runCommand(new Document("hello", 1), BsonDocument.class), "localTime");
    }
}
