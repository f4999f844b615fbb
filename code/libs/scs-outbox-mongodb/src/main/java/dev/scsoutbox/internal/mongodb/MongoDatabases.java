package dev.scsoutbox.internal.mongodb;

import static java.util.Objects.requireNonNull;

import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Projections;
import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.internal.config.OutboxConfigurationException;
import dev.scsoutbox.internal.config.TrainingRun;
import dev.scsoutbox.internal.store.DedicatedConnection;
import dev.scsoutbox.internal.store.OperationsStore;
import dev.scsoutbox.internal.store.Summary;
import dev.scsoutbox.internal.transaction.TransactionTracker;
import dev.scsoutbox.store.NewMessage;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.BsonValue;
import org.bson.conversions.Bson;
import org.springframework.data.mongodb.MongoDatabaseFactory;

/** One database, through the application's client and through the relay's, which may be the same. */
public final class MongoDatabases {

    /** The bytes of a document's headers and payload, as an expression. */
    public static final Bson SIZE =
            BsonDocument.parse("{$sum: [{$binarySize: '$headers'}, {$binarySize: '$payload'}]}");

    static final Bson SUMMARY = Projections.fields(
            Projections.include(
                    "bindingName",
                    "destination",
                    "capturedAt",
                    "headers",
                    "parkedAt",
                    "reason",
                    "errorClass",
                    "attempts"),
            Projections.computed("size", SIZE));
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

    /** Takes the value of {@code scs-outbox.<prefix>.collection-name}. */
    public static String collectionName(String prefix, String value) {
        String name = value.strip();
        OutboxConfigurationException.check(
                name.matches("(?!system\\.)[^$\\p{Cntrl}]{1,150}"),
                prefix + ".collection-name",
                value,
                "a name of up to 150 characters, with no $, that doesn't begin with system.");
        return name;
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

    public static List<Summary> summaries(MongoCollection<BsonDocument> collection, List<String> ids) {
        return collection
                .find(Filters.in("_id", ids))
                .projection(SUMMARY)
                .map(MessageDocuments::toSummary)
                .into(new ArrayList<>());
    }

    public static NewMessage toNewMessage(BsonDocument document) {
        return MessageDocuments.toNewMessage(document);
    }

    /** Deletes at most so many of the documents that match, and returns how many. */
    public static int deleteSome(MongoCollection<BsonDocument> collection, Bson filter, int limit) {
        List<BsonValue> ids = collection
                .find(filter)
                .projection(Projections.include("_id"))
                .limit(limit)
                .map(document -> requireNonNull(document.get("_id")))
                .into(new ArrayList<>());
        return ids.isEmpty()
                ? 0
                : (int) collection.deleteMany(Filters.in("_id", ids)).getDeletedCount();
    }

    OperationsStore openOperations(String name) {
        MongoOperationsStore.DEAD_INDEXES.forEach(index -> prepare(name + MongoOperationsStore.DEAD_SUFFIX, index));
        return new MongoOperationsStore(application, callers, relay, name);
    }

    /** Brings the outbox's collections up to date, and opens the store on them. */
    OutboxMessageRepository openStore(String name) {
        MongoCollection<BsonDocument> messages = application.collection(name);

        TrainingRun.otherwise(() -> new CollectionIndex(messages, MessageCollection.INDEX)
                .createIfMissing(() -> new OriginalDocuments(messages).takeOver()));
        TrainingRun.otherwise(() -> MongoRequirements.checkUnsharded(application.database(), name));
        prepare(name + HoldCollection.SUFFIX, HoldCollection.INDEX);
        DocumentInserter inserter = new DocumentInserter(application, callers, name);
        OutboxMessageRepository store = new MongoOutboxMessageRepository(inserter, relay, name);
        if (!relay.equals(application) && !TrainingRun.isActive()) {
            DedicatedConnection.verify(
                    DEDICATED_TEMPLATE, store, new MongoOutboxMessageRepository(inserter, application, name));
        }
        return store;
    }
}
