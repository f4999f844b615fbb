package dev.scsoutbox.internal.config;

import dev.scsoutbox.OutboxMessageRepository;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigureOrder;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.core.Ordered;

/** Says what to do when no store's auto-configuration applied. */
@AutoConfiguration
@AutoConfigureOrder(Ordered.LOWEST_PRECEDENCE)
@ConditionalOnOutbox
@ConditionalOnMissingBean(OutboxMessageRepository.class)
public final class MissingStoreAutoConfiguration {

    @Bean
    @SuppressWarnings("DoNotCallSuggester") // Failing start-up is its job.
    OutboxMessageRepository missingOutboxMessageRepository() {
        throw new OutboxConfigurationException(
                "The outbox has no store.",
                "Use scs-outbox-jdbc-starter with a DataSource, or scs-outbox-mongodb-starter with "
                        + "spring-boot-starter-data-mongodb.");
    }
}
