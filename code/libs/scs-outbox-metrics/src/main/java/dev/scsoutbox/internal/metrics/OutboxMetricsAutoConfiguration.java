package dev.scsoutbox.internal.metrics;

import dev.scsoutbox.internal.config.ConditionalOnOutbox;
import dev.scsoutbox.internal.operations.Readings;
import dev.scsoutbox.internal.outbox.OutboxTasks;
import dev.scsoutbox.internal.outbox.Outboxes;
import dev.scsoutbox.internal.relay.LocalRelay;
import dev.scsoutbox.internal.threads.Background;
import dev.scsoutbox.operations.OutboxStatus;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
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
        OutboxMeters outboxMeters(MeterRegistry registry, ObjectProvider<Outboxes> outboxes) {
            return new OutboxMeters(registry, outboxes::getObject);
        }

        @Bean
        OutboxGauges.Sources outboxGaugeSources(
                MeterRegistry registry,
                OutboxMeters meters,
                Outboxes outboxes,
                Readings<OutboxStatus> status,
                ObjectProvider<LocalRelay> relay,
                Background background) {
            Readings<Long> pending = new Readings<>(
                    outboxes, outbox -> outbox.store().count(OutboxStatus.EXACT_UP_TO), Duration.ZERO, background);
            return new OutboxGauges.Sources(registry, meters, pending, status, relay.getIfAvailable());
        }

        @Bean
        OutboxTasks<OutboxGauges> outboxGauges(Outboxes outboxes, OutboxGauges.Sources sources) {
            return new OutboxTasks<>(outboxes, outbox -> new OutboxGauges(outbox, sources));
        }

        @Bean
        OutboxTasks<DestinationGauges> outboxDestinationGauges(
                Outboxes outboxes, OutboxGauges.Sources sources, MetricsProperties properties, Background background) {
            return new OutboxTasks<>(
                    outboxes,
                    outbox -> new DestinationGauges(outbox, sources, properties.maxDestinations(), background));
        }
    }
}
