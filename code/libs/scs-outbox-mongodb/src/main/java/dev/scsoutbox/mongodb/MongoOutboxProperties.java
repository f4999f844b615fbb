package dev.scsoutbox.mongodb;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings of the MongoDB store.
 *
 * @param collectionName Name of the outbox collection. The collection of holds has this name and the suffix _HOLD.
 */
@ConfigurationProperties("scs-outbox.mongodb")
record MongoOutboxProperties(@DefaultValue("SCS_OUTBOX") String collectionName) {

    MongoOutboxProperties {
        collectionName = MongoDatabases.collectionName("mongodb", collectionName);
    }
}
