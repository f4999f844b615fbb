package dev.scsoutbox.internal.tracing;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings of tracing.
 *
 * @param enabled Whether to carry each send's trace to its publication, where Micrometer Tracing is present.
 */
@ConfigurationProperties("scs-outbox.tracing")
record TracingProperties(@DefaultValue("true") boolean enabled) {}
