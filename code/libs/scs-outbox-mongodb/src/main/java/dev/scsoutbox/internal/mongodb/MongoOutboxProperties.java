package dev.scsoutbox.internal.mongodb;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings of the MongoDB store.
 *
 * @param collectionName Name of the outbox collection. The names of the collections beside it begin with this one.
 */
@ConfigurationProperties("scs-outbox.mongodb")
record MongoOutboxProperties(@DefaultValue("SCS_OUTBOX") String collectionName) {

    MongoOutboxProperties {
        collectionName = MongoCollections.collectionName("mongodb", collectionName);
    }
}
