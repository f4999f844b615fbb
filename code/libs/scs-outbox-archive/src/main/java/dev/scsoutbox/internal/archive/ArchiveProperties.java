package dev.scsoutbox.internal.archive;

import dev.scsoutbox.internal.operations.Expiry;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings of the archive.
 *
 * @param enabled Whether to keep a copy of each published message.
 * @param jsonPayloadEnabled Whether to also store a readable JSON form of each payload.
 * @param retention How long an archived message is kept. If not set, for ever.
 */
@ConfigurationProperties("scs-outbox.publishing.archive")
record ArchiveProperties(
        @DefaultValue("false") boolean enabled,
        @DefaultValue("false") boolean jsonPayloadEnabled,
        @Nullable Duration retention) {

    ArchiveProperties {
        Expiry.check(retention, "publishing.archive.retention");
    }
}
