package dev.scsoutbox.internal.mongodb;

import com.mongodb.client.MongoCollection;
import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.OutboxTenants;
import dev.scsoutbox.internal.config.TrainingRun;
import dev.scsoutbox.internal.outbox.Outbox;
import dev.scsoutbox.internal.outbox.OutboxSource;
import dev.scsoutbox.internal.outbox.Storage;
import dev.scsoutbox.internal.outbox.Target;
import dev.scsoutbox.internal.outbox.Targets;
import dev.scsoutbox.internal.store.AtomicRepairs;
import dev.scsoutbox.internal.store.DedicatedConnection;
import org.bson.BsonDocument;
import org.jspecify.annotations.Nullable;
import org.springframework.data.mongodb.MongoDatabaseFactory;

/** Outboxes in MongoDB. */
public final class MongoSource implements OutboxSource {

    private final Targets targets;
    private final @Nullable MongoDatabaseFactory dedicated;
    private final String name;

    MongoSource(
            MongoDatabaseFactory application,
            @Nullable OutboxTenants<MongoDatabaseFactory> tenants,
            @Nullable MongoDatabaseFactory dedicated,
            String name) {
        MongoHooks.ALL.verify();
        this.targets = tenants != null ? Targets.of(tenants, application) : Targets.one(application);
        this.dedicated = dedicated;
        this.name = name;
    }

    @Override
    public Targets targets() {
        return targets;
    }

    @Override
    public Storage open(Target target) {
        MongoDatabaseFactory own = (MongoDatabaseFactory) target.database();
        MongoDatabases databases = new MongoDatabases(
                own,
                (MongoDatabaseFactory) target.resourceKey(),
                target.isDefault() && dedicated != null ? dedicated : own);
        return new Storage(
                openStore(databases),
                new MongoOperationsStore(databases.application(), databases.callers(), databases.relay(), name),
                new AtomicRepairs(MongoMoves.on(databases.relay(), name)),
                new MongoSharedState(databases.collection(name + StateCollection.SUFFIX), databases.collection(name)),
                MongoTimetable.open(databases, name),
                databases);
    }

    /** Returns an outbox's database, in which other modules keep their collections. */
    public MongoDatabases databasesOf(Outbox outbox) {
        return outbox.databases(MongoDatabases.class);
    }

    /** Brings the outbox's collections up to date, and opens the store on them. */
    private OutboxMessageRepository openStore(MongoDatabases databases) {
        Connection application = databases.application();
        Connection relay = databases.relay();
        MongoCollection<BsonDocument> messages = application.collection(name);

        TrainingRun.otherwise(() -> new CollectionIndex(messages, MessageCollection.INDEX)
                .createIfMissing(() -> new OriginalDocuments(messages).givePositions()));
        TrainingRun.otherwise(() -> MongoRequirements.checkUnsharded(application.database(), name));
        MongoOperationsStore.DEAD_INDEXES.forEach(
                index -> databases.prepare(name + MongoOperationsStore.DEAD_SUFFIX, index));
        databases.prepare(name + HoldCollection.SUFFIX, HoldCollection.INDEX);
        DocumentInserter inserter = new DocumentInserter(application, databases.callers(), name);
        OutboxMessageRepository store = new MongoOutboxMessageRepository(inserter, relay, name);
        if (!relay.equals(application) && !TrainingRun.isActive()) {
            DedicatedConnection.verify(
                    MongoDatabases.DEDICATED_TEMPLATE,
                    store,
                    new MongoOutboxMessageRepository(inserter, application, name));
        }
        return store;
    }
}
