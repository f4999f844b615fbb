package dev.scsoutbox.internal.metrics;

import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.internal.config.ConditionalOnOutbox;
import dev.scsoutbox.internal.operations.BackgroundReading;
import dev.scsoutbox.internal.relay.LocalRelay;
import dev.scsoutbox.operations.OutboxStatus;
import io.micrometer.core.instrument.MeterRegistry;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;

/** Wires the meters to the application's registry. */
@AutoConfiguration(
        afterName = "org.springframework.boot.micrometer.metrics.autoconfigure.CompositeMeterRegistryAutoConfiguration")
@ConditionalOnOutbox(value = "metrics.enabled", byDefault = false)
@EnableConfigurationProperties(MetricsProperties.class)
public final class OutboxMetricsAutoConfiguration {

    private static final String REGISTRY = "io.micrometer.core.instrument.MeterRegistry";

    @Bean
    @ConditionalOnMissingBean(type = REGISTRY)
    SmartInitializingSingleton outboxMissingRegistryWarning() {
        return () -> LogFactory.getLog(OutboxMetricsAutoConfiguration.class)
                .warn(
                        "scs-outbox.metrics.enabled is true, but there is no MeterRegistry. Add spring-boot-starter-actuator");
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnOutbox(value = "metrics.enabled", byDefault = false)
    @ConditionalOnClass(name = REGISTRY)
    @ConditionalOnBean(type = REGISTRY)
    static class WithRegistry {

        @Bean
        OutboxMeters outboxMeters(MeterRegistry registry) {
            return new OutboxMeters(registry);
        }

        @Bean
        @Lazy(false)
        OutboxGauges outboxGauges(
                MeterRegistry registry,
                OutboxMessageRepository store,
                ObjectProvider<BackgroundReading<OutboxStatus>> status,
                ObjectProvider<LocalRelay> relay) {
            return new OutboxGauges(registry, store, status.getIfAvailable(), relay.getIfAvailable());
        }
    }
}
