package dev.scsoutbox.internal.tracing;

import dev.scsoutbox.internal.config.ConditionalOnOutbox;
import dev.scsoutbox.internal.trace.MessageTracer;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.propagation.Propagator;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigureOrder;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.core.Ordered;

/**
 * Wires tracing, where the application has a tracer. It is ordered last, so that it sees the beans of any tracing
 * bridge.
 */
@AutoConfiguration
@AutoConfigureOrder(Ordered.LOWEST_PRECEDENCE)
@ConditionalOnOutbox("tracing.enabled")
@ConditionalOnClass(Propagator.class)
@ConditionalOnBean({Propagator.class, ObservationRegistry.class})
@EnableConfigurationProperties(TracingProperties.class)
public final class OutboxTracingAutoConfiguration {

    @Bean
    MessageTracer outboxMessageTracer(ObservationRegistry registry, Propagator propagator) {
        return new ObservingTracer(registry, propagator);
    }
}
