package dev.scsoutbox.operations;

import dev.scsoutbox.internal.cdc.CdcMode;
import dev.scsoutbox.internal.codec.MessageCodec;
import dev.scsoutbox.internal.config.ConditionalOnOutbox;
import dev.scsoutbox.internal.operations.Expiry;
import dev.scsoutbox.internal.operations.Readings;
import dev.scsoutbox.internal.outbox.OutboxLock;
import dev.scsoutbox.internal.outbox.OutboxTasks;
import dev.scsoutbox.internal.outbox.Outboxes;
import dev.scsoutbox.internal.outbox.PerOutbox;
import dev.scsoutbox.internal.owner.ThisApplication;
import dev.scsoutbox.internal.relay.LocalRelay;
import dev.scsoutbox.internal.store.ArchiveReader;
import dev.scsoutbox.internal.threads.Background;
import java.time.Duration;
import java.util.List;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;

/** Wires operations and retention. */
@AutoConfiguration
@ConditionalOnOutbox
@EnableConfigurationProperties(DeadLetterProperties.class)
final class OutboxOperationsAutoConfiguration {

    @Bean
    OutboxOperations outboxOperations(
            Outboxes outboxes,
            ThisApplication application,
            MessageCodec codec,
            ObjectProvider<PerOutbox<? extends ArchiveReader>> archives,
            ObjectProvider<LocalRelay> relay,
            CdcMode cdc) {
        return new OutboxOperations(
                new Installation(outboxes, application, codec, archives.getIfAvailable(), cdc, relay::getIfAvailable),
                null);
    }

    @Bean
    Readings<OutboxStatus> outboxStatusReadings(Outboxes outboxes, OutboxOperations operations, Background background) {
        return new Readings<>(
                outboxes, outbox -> operations.of(outbox.name()).status(), Duration.ofSeconds(2), background);
    }

    @Bean
    OutboxTasks<ActivityReporter> outboxActivityReporters(
            Outboxes outboxes, ObjectProvider<LocalRelay> relay, Background background) {
        return new OutboxTasks<>(outboxes, outbox -> new ActivityReporter(outbox, relay.getIfAvailable(), background));
    }

    @Bean
    Expiry outboxDeadLetterExpiry(DeadLetterProperties properties) {
        return new Expiry(
                DeadLetterProperties.RETENTION,
                properties.retention(),
                (outbox, before) -> outbox.ownership().otherOwner().isPresent()
                        ? 0
                        : outbox.operations().deleteDeadBefore(before, Expiry.BATCH));
    }

    @Bean
    OutboxTasks<Retention> outboxRetention(
            List<Expiry> expiries, Outboxes outboxes, PerOutbox<OutboxLock> locks, Background background) {
        return Retention.inEachOutbox(expiries, outboxes, locks, background);
    }
}
