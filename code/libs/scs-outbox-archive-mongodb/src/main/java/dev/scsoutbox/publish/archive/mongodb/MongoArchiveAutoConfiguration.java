package dev.scsoutbox.publish.archive.mongodb;

import dev.scsoutbox.config.ConditionalOnOutbox;
import dev.scsoutbox.mongodb.MongoDatabases;
import dev.scsoutbox.mongodb.MongoOutboxAutoConfiguration;
import dev.scsoutbox.publish.archive.ArchiveStore;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;

/** Wires the archive beside an outbox in MongoDB. */
@AutoConfiguration(after = MongoOutboxAutoConfiguration.class)
@ConditionalOnOutbox(value = "publishing.archive.enabled", byDefault = false)
@ConditionalOnBean(MongoDatabases.class)
@EnableConfigurationProperties(MongoArchiveProperties.class)
public final class MongoArchiveAutoConfiguration {

    @Bean
    ArchiveStore mongoOutboxArchiveStore(MongoDatabases databases, MongoArchiveProperties properties) {
        return MongoArchiveStore.open(databases, properties.collectionName());
    }
}
