package dev.scsoutbox.internal.metrics;

import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings of the meters.
 *
 * @param enabled Whether to publish the outbox's meters, where there is a MeterRegistry.
 * @param maxDestinations How many destinations of an outbox get gauges of their own: those that are furthest behind.
 */
@ConfigurationProperties("scs-outbox.metrics")
record MetricsProperties(
        @DefaultValue("false") boolean enabled,
        @DefaultValue("0") int maxDestinations) {

    MetricsProperties {
        OutboxConfigurationException.check(
                maxDestinations >= 0, "metrics.max-destinations", maxDestinations, "0 or more");
    }
}
