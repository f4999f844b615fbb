package dev.scsoutbox.internal.metrics;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings of the meters.
 *
 * @param enabled Whether to publish the outbox's meters, where there is a MeterRegistry.
 */
@ConfigurationProperties("scs-outbox.metrics")
record MetricsProperties(@DefaultValue("false") boolean enabled) {}
