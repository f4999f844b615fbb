package dev.scsoutbox.internal.archive.mongodb;

import dev.scsoutbox.internal.mongodb.MongoCollections;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings of the archive in MongoDB.
 *
 * @param collectionName Name of the archive collection.
 */
@ConfigurationProperties("scs-outbox.publishing.archive.mongodb")
record MongoArchiveProperties(
        @DefaultValue("SCS_OUTBOX_ARCHIVE") String collectionName) {

    MongoArchiveProperties {
        collectionName = MongoCollections.collectionName("publishing.archive.mongodb", collectionName);
    }
}
