package dev.scsoutbox.internal.mongodb;

import com.mongodb.MongoCommandException;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.Filters;
import dev.scsoutbox.internal.config.OutboxConfigurationException;
import org.bson.Document;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.data.mongodb.MongoTransactionManager;
import org.springframework.transaction.TransactionManager;

/** What the outbox needs of the server and of the application, checked at start-up. */
final class MongoRequirements {

    private static final int WIRE_VERSION_OF_MONGODB_5 = 13;

    private MongoRequirements() {}

    static void checkServer(MongoDatabase database) {
        Document hello = database.runCommand(new Document("hello", 1));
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

    static void checkCommands(MongoCollection<?> outbox) {
        try {
            outbox.distinct("_id", Filters.eq(""), String.class).first();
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

    /** Looks at the instances, since a bean may be declared by its interface. */
    static void checkTransactionManager(ListableBeanFactory beans) {
        if (beans.getBeansOfType(TransactionManager.class).values().stream()
                .noneMatch(MongoTransactionManager.class::isInstance)) {
            throw new OutboxConfigurationException(
                    "The application has no MongoTransactionManager, and Spring Boot defines none, so no send could join a transaction.",
                    "Define this bean: MongoTransactionManager transactionManager(MongoDatabaseFactory factory) { return new MongoTransactionManager(factory); }");
        }
    }
}
