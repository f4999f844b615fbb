package dev.scsoutbox.internal.archive.mongodb;

import dev.scsoutbox.internal.archive.ArchiveStore;
import dev.scsoutbox.internal.config.ConditionalOnOutbox;
import dev.scsoutbox.internal.mongodb.MongoDatabases;
import dev.scsoutbox.internal.mongodb.MongoOutboxAutoConfiguration;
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
