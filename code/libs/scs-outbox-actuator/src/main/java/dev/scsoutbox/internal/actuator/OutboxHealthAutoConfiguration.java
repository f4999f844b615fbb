package dev.scsoutbox.internal.actuator;

import dev.scsoutbox.internal.operations.Readings;
import dev.scsoutbox.internal.outbox.Outboxes;
import dev.scsoutbox.operations.OutboxOperations;
import dev.scsoutbox.operations.OutboxStatus;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;

/** Wires the health indicator. */
@AutoConfiguration(afterName = "dev.scsoutbox.operations.OutboxOperationsAutoConfiguration")
@ConditionalOnClass(HealthIndicator.class)
@ConditionalOnBean(OutboxOperations.class)
@ConditionalOnEnabledHealthIndicator("outbox")
@EnableConfigurationProperties(HealthProperties.class)
public final class OutboxHealthAutoConfiguration {

    @Bean
    @ConditionalOnMissingBean(name = "outboxHealthIndicator")
    HealthIndicator outboxHealthIndicator(
            Outboxes outboxes, Readings<OutboxStatus> status, HealthProperties properties) {
        return new OutboxHealthIndicator(new Overview(outboxes, status, properties.maxAge()));
    }
}
