package dev.scsoutbox.internal.mongodb;

import dev.scsoutbox.OutboxTenants;
import dev.scsoutbox.internal.outbox.Outbox;
import dev.scsoutbox.internal.outbox.OutboxSource;
import dev.scsoutbox.internal.outbox.Storage;
import dev.scsoutbox.internal.outbox.Target;
import dev.scsoutbox.internal.outbox.Targets;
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
                databases.openStore(name),
                databases.openOperations(name),
                new MongoSharedState(databases.collection(name + StateCollection.SUFFIX), databases.collection(name)),
                databases);
    }

    /** For the collections of other modules. */
    public MongoDatabases databasesOf(Outbox outbox) {
        return outbox.databases(MongoDatabases.class);
    }
}
