package dev.scsoutbox.internal.archive;

import dev.scsoutbox.internal.capture.PayloadReader;
import dev.scsoutbox.internal.codec.MessageCodec;
import dev.scsoutbox.internal.config.ConditionalOnOutbox;
import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import dev.scsoutbox.internal.operations.Expiry;
import dev.scsoutbox.internal.outbox.OutboxLock;
import dev.scsoutbox.internal.outbox.OutboxTasks;
import dev.scsoutbox.internal.outbox.Outboxes;
import dev.scsoutbox.internal.outbox.PerOutbox;
import dev.scsoutbox.internal.threads.Background;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;

/** Wires the archive to the relay. */
@AutoConfiguration
@ConditionalOnOutbox(value = "publishing.archive.enabled", byDefault = false)
@EnableConfigurationProperties(ArchiveProperties.class)
public final class ArchiveAutoConfiguration {

    @Bean
    Archiver outboxArchiver(
            ObjectProvider<PerOutbox<ArchiveStore>> stores,
            ArchiveProperties properties,
            MessageCodec codec,
            ConfigurableListableBeanFactory beans) {
        PerOutbox<ArchiveStore> store = stores.getIfAvailable(() -> {
            throw new OutboxConfigurationException(
                    "scs-outbox.publishing.archive.enabled is true, but the outbox's store has no archive.",
                    "Use the store of one of the starters, or turn the archive off.");
        });
        return new Archiver(
                store,
                codec,
                properties::excludes,
                properties.jsonPayloadEnabled() ? new JsonForms(beans)::of : message -> null);
    }

    @Bean
    @ConditionalOnOutbox(value = "publishing.archive.json-payload-enabled", byDefault = false)
    PayloadReader outboxArchiveReadsPayloads() {
        return new PayloadReader() {};
    }

    @Bean
    PerOutbox<Archive> outboxArchives(ObjectProvider<PerOutbox<ArchiveStore>> stores, MessageCodec codec) {
        return new PerOutbox<>(outbox -> new Archive(stores.getObject().of(outbox), codec));
    }

    @Bean
    OutboxTasks<KeyHashing> outboxKeyHashing(
            Outboxes outboxes, PerOutbox<Archive> archives, PerOutbox<OutboxLock> locks, Background background) {
        return new OutboxTasks<>(outboxes, outbox -> new KeyHashing(outbox, archives, locks, background));
    }

    @Bean
    Expiry outboxArchiveExpiry(ObjectProvider<PerOutbox<ArchiveStore>> stores, ArchiveProperties properties) {
        return new Expiry(
                ArchiveProperties.RETENTION,
                properties.retention(),
                (outbox, before) -> outbox.ownership().otherOwner().isPresent()
                        ? 0
                        : stores.getObject().of(outbox).deleteBefore(before, Expiry.BATCH));
    }
}
