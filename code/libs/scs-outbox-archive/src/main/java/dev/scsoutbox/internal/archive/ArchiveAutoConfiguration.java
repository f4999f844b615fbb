package dev.scsoutbox.internal.archive;

import dev.scsoutbox.internal.capture.PayloadReader;
import dev.scsoutbox.internal.config.ConditionalOnOutbox;
import dev.scsoutbox.internal.config.OutboxConfigurationException;
import dev.scsoutbox.internal.operations.Expiry;
import dev.scsoutbox.internal.outbox.PerOutbox;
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
            ConfigurableListableBeanFactory beans) {
        PerOutbox<ArchiveStore> store = stores.getIfAvailable(() -> {
            throw new OutboxConfigurationException(
                    "scs-outbox.publishing.archive.enabled is true, but the outbox's store has no archive.",
                    "Use the store of one of the starters, or turn the archive off.");
        });
        return new Archiver(store, properties.jsonPayloadEnabled() ? new JsonForms(beans)::of : message -> null);
    }

    @Bean
    @ConditionalOnOutbox(value = "publishing.archive.json-payload-enabled", byDefault = false)
    PayloadReader outboxArchiveReadsPayloads() {
        return new PayloadReader() {};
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
