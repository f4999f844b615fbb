package dev.scsoutbox.internal.mongodb;

import com.mongodb.MongoCommandException;
import com.mongodb.client.MongoDatabase;
import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import dev.scsoutbox.internal.store.LookAlikes;
import java.util.Map;
import org.bson.Document;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.data.mongodb.MongoTransactionManager;
import org.springframework.transaction.TransactionManager;

/** What the outbox needs of the server and of the application, checked at start-up. */
final class MongoRequirements {

    private static final int WIRE_VERSION_OF_MONGODB_5 = 13;

    private static final Map<String, String> LOOK_ALIKES = Map.of(
            "ferretdb",
            "FerretDB",
            "docdb.amazonaws.com",
            "Amazon DocumentDB",
            "docdb-elastic.amazonaws.com",
            "Amazon DocumentDB",
            "cosmos.azure.com",
            "Azure Cosmos DB",
            "documents.azure.com",
            "Azure Cosmos DB");

    private MongoRequirements() {}

    /** Takes the server's answers to {@code hello} and {@code buildInfo}. */
    static void refuseLookAlikes(Document hello, Document build) {
        LookAlikes.refuse("MongoDB", build.keySet() + " " + hello.get("hosts") + " " + hello.get("me"), LOOK_ALIKES);
    }

    /** Each shard has a clock of its own, so positions from two of them say nothing about the order. */
    static void checkUnsharded(MongoDatabase database, String collection) {
        if ("isdbgrid".equals(database.runCommand(new Document("hello", 1)).get("msg"))
                && database.runCommand(new Document("collStats", collection)).getBoolean("sharded", false)) {
            throw new OutboxConfigurationException(
                    "The collection %s is sharded, so its positions may tie or descend, and messages would lose their order."
                            .formatted(collection),
                    "Run sh.unshardCollection(\"%s.%s\"), or let it drain and drop it."
                            .formatted(database.getName(), collection));
        }
    }

    static void checkServer(MongoDatabase database) {
        Document hello = database.runCommand(new Document("hello", 1));
        refuseLookAlikes(hello, buildInfo(database));
        if (!hello.containsKey("setName") && !"isdbgrid".equals(hello.get("msg"))) {
            throw new OutboxConfigurationException(
                    "MongoDB is a standalone server, which has no transactions.",
                    "Run it as a replica set; one member is enough. Start mongod with --replSet rs0, and run rs.initiate() once.");
        }
        if (hello.getInteger("maxWireVersion") < WIRE_VERSION_OF_MONGODB_5) {
            throw new OutboxConfigurationException(
                    "MongoDB is too old for the outbox's snapshot reads.", "Upgrade it to version 5 or later.");
        }
    }

    /** Looks at the instances, since a bean may be declared by its interface. */
    static void checkTransactionManager(ListableBeanFactory beans) {
        if (beans.getBeansOfType(TransactionManager.class).values().stream()
                .noneMatch(MongoTransactionManager.class::isInstance)) {
            throw new OutboxConfigurationException(
                    "The application has no MongoTransactionManager, and Spring Boot defines none, so no send could join a transaction.",
                    "Define this bean: MongoTransactionManager transactionManager(MongoDatabaseFactory factory) { return new MongoTransactionManager(factory); }");
        }
    }

    /**
     * Also detects a client that is limited to the Stable API. That API lacks {@code buildInfo}, and also
     * {@code distinct}, which the relay needs.
     */
    private static Document buildInfo(MongoDatabase database) {
        try {
            return database.runCommand(new Document("buildInfo", 1));
        } catch (MongoCommandException e) {
            if (!e.getErrorCodeName().equals("APIStrictError")) {
                throw e;
            }
            throw new OutboxConfigurationException(
                    "The MongoDB client is limited to the Stable API, which lacks the command distinct.",
                    "Remove strict(true) from its ServerApi.",
                    e);
        }
    }
}
