package dev.scsoutbox.internal.archive.mongodb;

import dev.scsoutbox.internal.archive.ArchiveStore;
import dev.scsoutbox.internal.config.ConditionalOnOutbox;
import dev.scsoutbox.internal.mongodb.MongoOutboxAutoConfiguration;
import dev.scsoutbox.internal.mongodb.MongoSource;
import dev.scsoutbox.internal.outbox.Outboxes;
import dev.scsoutbox.internal.outbox.PerOutbox;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;

/** Wires the archive beside an outbox in MongoDB. */
@AutoConfiguration(after = MongoOutboxAutoConfiguration.class)
@ConditionalOnOutbox(value = "publishing.archive.enabled", byDefault = false)
@ConditionalOnBean(MongoSource.class)
@EnableConfigurationProperties(MongoArchiveProperties.class)
public final class MongoArchiveAutoConfiguration {

    @Bean
    PerOutbox<ArchiveStore> mongoOutboxArchiveStores(
            Outboxes outboxes, MongoSource source, MongoArchiveProperties properties) {
        return outboxes.each(outbox -> MongoArchiveStore.open(source.databasesOf(outbox), properties.collectionName()));
    }
}
