package dev.scsoutbox.internal.mongodb;

import com.mongodb.MongoCommandException;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Indexes;
import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import java.util.List;
import org.apache.commons.logging.LogFactory;
import org.bson.BsonDocument;
import org.bson.Document;
import org.bson.conversions.Bson;

/**
 * An ascending index that the library needs. Creating the index also creates the collection, so that no transaction has
 * to.
 */
record CollectionIndex(MongoCollection<BsonDocument> collection, List<String> fields) {

    /**
     * Creates the index if it is missing. {@code upgrade} runs before that, so an upgrade that was cut short runs
     * again.
     */
    void createIfMissing(Runnable upgrade) {
        for (Document index : collection.listIndexes()) {
            if (List.copyOf(index.get("key", Document.class).keySet()).equals(fields)) {
                return;
            }
        }
        Bson keys = Indexes.ascending(fields);
        try {
            LogFactory.getLog(CollectionIndex.class)
                    .info("Upgrading or creating collection " + collection.getNamespace());
            upgrade.run();
            collection.createIndex(keys);
        } catch (MongoCommandException e) {
            String name = collection.getNamespace().getCollectionName();
            throw new OutboxConfigurationException(
                    "The collection %s lacks an index, and creating it failed: %s."
                            .formatted(name, e.getErrorCodeName()),
                    "Run this: db.getCollection(\"%s\").createIndex(%s)"
                            .formatted(name, keys.toBsonDocument().toJson()),
                    e);
        }
    }
}
