package dev.scsoutbox.operations;

import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.internal.codec.MessageCodec;
import dev.scsoutbox.internal.config.ConditionalOnOutbox;
import dev.scsoutbox.internal.config.OutboxLock;
import dev.scsoutbox.internal.config.OutboxProperties;
import dev.scsoutbox.internal.operations.BackgroundReading;
import dev.scsoutbox.internal.operations.ChangeLog;
import dev.scsoutbox.internal.operations.Expiry;
import dev.scsoutbox.internal.owner.Ownership;
import dev.scsoutbox.internal.relay.LocalRelay;
import dev.scsoutbox.internal.store.ArchiveReader;
import dev.scsoutbox.internal.store.OperationsStore;
import dev.scsoutbox.internal.store.Releases;
import dev.scsoutbox.internal.store.SharedState;
import java.time.Duration;
import java.util.List;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;

/** Wires operations and retention. */
@AutoConfiguration(
        afterName = {
            "dev.scsoutbox.internal.jdbc.JdbcOutboxAutoConfiguration",
            "dev.scsoutbox.internal.mongodb.MongoOutboxAutoConfiguration"
        })
@ConditionalOnOutbox
@EnableConfigurationProperties(DeadLetterProperties.class)
final class OutboxOperationsAutoConfiguration {

    @Bean
    @ConditionalOnMissingBean
    OperationsStore plainOutboxOperationsStore(OutboxMessageRepository repository) {
        return new PlainOperationsStore(repository);
    }

    @Bean
    OutboxOperations outboxOperations(
            OutboxMessageRepository repository,
            OperationsStore store,
            MessageCodec codec,
            ObjectProvider<ArchiveReader> archive,
            ObjectProvider<LocalRelay> relay,
            ObjectProvider<ChangeLog> log,
            ObjectProvider<SharedState> state,
            Ownership ownership,
            OutboxProperties properties) {
        return new OutboxOperations(
                repository,
                store,
                codec,
                archive.getIfAvailable(),
                new CdcMode(properties.cdc(), log.getIfAvailable()),
                state.stream().map(Releases::new).findAny().orElse(null),
                ownership,
                relay::getIfAvailable);
    }

    @Bean
    BackgroundReading<OutboxStatus> outboxStatusSnapshot(OutboxOperations operations) {
        return new BackgroundReading<>(operations::status, Duration.ofSeconds(2));
    }

    @Bean
    Expiry outboxDeadLetterExpiry(OperationsStore store, DeadLetterProperties properties, Ownership ownership) {
        return new Expiry(
                DeadLetterProperties.RETENTION,
                properties.retention(),
                before -> ownership.otherOwner().isPresent() ? 0 : store.deleteDeadBefore(before, Expiry.BATCH));
    }

    @Bean
    Retention outboxRetention(List<Expiry> expiries, ObjectProvider<OutboxLock> lock, OperationsStore store) {
        return new Retention(expiries, lock::getObject, store);
    }
}
