package dev.scsoutbox.publish.archive;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings of the archive.
 *
 * @param enabled Whether to keep a copy of each published message.
 * @param jsonPayloadEnabled Whether to also store a readable JSON form of each payload.
 */
@ConfigurationProperties("scs-outbox.publishing.archive")
record ArchiveProperties(
        @DefaultValue("false") boolean enabled,
        @DefaultValue("false") boolean jsonPayloadEnabled) {}
