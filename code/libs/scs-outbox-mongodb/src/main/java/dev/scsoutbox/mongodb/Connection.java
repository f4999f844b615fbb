package dev.scsoutbox.mongodb;

import com.mongodb.ClientSessionOptions;
import com.mongodb.ReadConcern;
import com.mongodb.ReadPreference;
import com.mongodb.TransactionOptions;
import com.mongodb.WriteConcern;
import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import java.util.function.Function;
import org.bson.BsonDocument;
import org.springframework.data.mongodb.MongoDatabaseFactory;

/** A client's database, used with the library's own concerns and sessions, whatever the client's defaults are. */
record Connection(MongoDatabaseFactory factory) {

    private static final TransactionOptions TRANSACTION = TransactionOptions.builder()
            .readPreference(ReadPreference.primary())
            .readConcern(ReadConcern.SNAPSHOT)
            .writeConcern(WriteConcern.MAJORITY)
            .build();

    MongoDatabase database() {
        return factory.getMongoDatabase()
                .withReadPreference(ReadPreference.primary())
                .withReadConcern(ReadConcern.LOCAL)
                .withWriteConcern(WriteConcern.MAJORITY);
    }

    MongoCollection<BsonDocument> collection(String name) {
        return database().getCollection(name, BsonDocument.class);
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
