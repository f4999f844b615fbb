package dev.scsoutbox.internal.outbox;

import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.internal.config.ConditionalOnOutbox;
import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import dev.scsoutbox.internal.owner.ThisApplication;
import dev.scsoutbox.internal.threads.Background;
import dev.scsoutbox.internal.transaction.TransactionTracker;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;

/** Wires the outboxes, in the application's own store or else in that of a starter. */
@AutoConfiguration
@ConditionalOnOutbox
public final class OutboxesAutoConfiguration {

    @Bean
    @Lazy(false)
    Outboxes outboxOutboxes(
            ObjectProvider<OutboxSource> sources,
            ObjectProvider<OutboxMessageRepository> own,
            ThisApplication application,
            TransactionTracker transactions,
            Background background) {
        OutboxSource source = sources.getIfAvailable(() -> new OwnStore(own.getIfAvailable(() -> {
            throw new OutboxConfigurationException(
                    "The outbox has no store.",
                    "Use scs-outbox-jdbc-starter with a DataSource, or scs-outbox-mongodb-starter with spring-boot-starter-data-mongodb.");
        })));
        return new Outboxes(source, application, transactions, background);
    }
}
