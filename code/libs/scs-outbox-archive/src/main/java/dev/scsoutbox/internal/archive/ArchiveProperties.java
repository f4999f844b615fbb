package dev.scsoutbox.internal.archive;

import dev.scsoutbox.internal.config.Amounts;
import dev.scsoutbox.internal.config.OutboxProperties;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.ConstructorBinding;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.StringUtils;

/**
 * The settings of the archive.
 *
 * @param enabled Whether to keep a copy of each published message.
 * @param jsonPayloadEnabled Whether to also store a readable JSON form of each payload.
 * @param retention How long an archived message is kept. If not set, for ever.
 * @param excludedDestinations Topics or exchanges whose messages are not archived.
 */
@ConfigurationProperties("scs-outbox.publishing.archive")
record ArchiveProperties(
        boolean enabled,
        boolean jsonPayloadEnabled,
        @Nullable Duration retention,
        List<String> excludedDestinations) {

    static final String RETENTION = "publishing.archive.retention";

    @ConstructorBinding
    ArchiveProperties(
            @DefaultValue("false") boolean enabled,
            @DefaultValue("false") boolean jsonPayloadEnabled,
            @Nullable String retention,
            @DefaultValue List<String> excludedDestinations) {
        this(
                enabled,
                jsonPayloadEnabled,
                StringUtils.hasText(retention) ? Amounts.retention(RETENTION, retention) : null,
                OutboxProperties.tidy(excludedDestinations));
    }

    /** Ignores letter case, so that a slip in the setting doesn't archive messages that were meant to stay out. */
    boolean excludes(String destination) {
        return excludedDestinations.stream().anyMatch(destination::equalsIgnoreCase);
    }
}
