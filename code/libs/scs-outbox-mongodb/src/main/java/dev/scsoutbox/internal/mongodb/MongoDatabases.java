package dev.scsoutbox.internal.mongodb;

import com.mongodb.client.MongoCollection;
import dev.scsoutbox.internal.config.TrainingRun;
import dev.scsoutbox.internal.transaction.TransactionTracker;
import java.util.List;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.springframework.data.mongodb.MongoDatabaseFactory;

/** One database, through the application's client and through the relay's, which may be the same. */
public final class MongoDatabases {

    static final String DEDICATED_TEMPLATE = "outboxPublishingMongoTemplate";

    private final Connection application;
    private final Connection relay;
    private final Callers callers;

    MongoDatabases(MongoDatabaseFactory application, MongoDatabaseFactory callers, MongoDatabaseFactory relay) {
        this.application = new Connection(application);
        this.relay = new Connection(relay);
        this.callers = new Callers(callers);
        TrainingRun.otherwise(() -> Stream.of(this.application, this.relay)
                .distinct()
                .map(Connection::database)
                .forEach(MongoRequirements::checkServer));
    }

    /** A collection through the relay's client, which reads from the primary and writes to a majority. */
    public MongoCollection<BsonDocument> collection(String name) {
        return relay.collection(name);
    }

    /** A collection in the caller's transaction. Throws unless a writable one is in progress. */
    public MongoCollection<BsonDocument> inCurrentTransaction(TransactionTracker transactions, String name) {
        return callers.inCurrentTransaction(transactions, name);
    }

    /** Creates an ascending index, and with it the collection, unless it exists. */
    public void prepare(String collection, List<String> index) {
        TrainingRun.otherwise(
                () -> new CollectionIndex(application.collection(collection), index).createIfMissing(() -> {}));
    }

    Connection application() {
        return application;
    }

    Connection relay() {
        return relay;
    }

    Callers callers() {
        return callers;
    }
}
