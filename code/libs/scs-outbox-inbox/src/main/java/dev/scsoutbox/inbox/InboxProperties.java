package dev.scsoutbox.inbox;

import static dev.scsoutbox.internal.errors.OutboxConfigurationException.check;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.internal.config.Amounts;
import dev.scsoutbox.internal.config.OutboxProperties;
import java.time.Duration;
import java.util.List;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.ConstructorBinding;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.StringUtils;

/**
 * The settings of the inbox.
 *
 * @param enabled Whether to process each incoming message once.
 * @param inclusions Input bindings to cover, as names or as "regex:" and a pattern. If empty, all are covered.
 * @param exclusions Input bindings to leave alone, as names or as "regex:" and a pattern. Wins over the inclusions.
 * @param idHeader Header that holds a message's id.
 * @param mirrorPrefixes Prefixes that a mirror puts before a topic's name, such as "dc1.". Such a topic is deduplicated with the first one.
 * @param missingId What to do with a message that has no id.
 * @param retention How long an id is remembered. Keep it above the topic's retention.
 * @param jdbc Where the ids are kept in SQL.
 * @param mongodb Where the ids are kept in MongoDB.
 */
@ConfigurationProperties("scs-outbox.inbox")
record InboxProperties(
        boolean enabled,
        List<String> inclusions,
        List<String> exclusions,
        String idHeader,
        List<String> mirrorPrefixes,
        MissingId missingId,
        Duration retention,
        Jdbc jdbc,
        Mongodb mongodb) {

    static final String RETENTION = "inbox.retention";

    private static final String TWO_WEEKS = "14d";

    @ConstructorBinding
    InboxProperties(
            @DefaultValue("false") boolean enabled,
            @DefaultValue List<String> inclusions,
            @DefaultValue List<String> exclusions,
            @DefaultValue(OutboxMessage.ID_HEADER) String idHeader,
            @DefaultValue List<String> mirrorPrefixes,
            @DefaultValue("process") MissingId missingId,
            @DefaultValue(TWO_WEEKS) String retention,
            @DefaultValue Jdbc jdbc,
            @DefaultValue Mongodb mongodb) {
        this(
                enabled,
                inclusions,
                exclusions,
                idHeader,
                mirrorPrefixes,
                missingId,
                Amounts.retention(RETENTION, StringUtils.hasText(retention) ? retention : TWO_WEEKS),
                jdbc,
                mongodb);
    }

    InboxProperties {
        inclusions = OutboxProperties.tidy(inclusions);
        exclusions = OutboxProperties.tidy(exclusions);
        idHeader = idHeader.strip();
        mirrorPrefixes = OutboxProperties.tidy(mirrorPrefixes);
        check(!idHeader.isEmpty(), "inbox.id-header", idHeader, "a header's name");
    }

    enum MissingId {
        PROCESS,
        FAIL
    }

    /**
     * Where the ids are kept in SQL.
     *
     * @param tableName Name of the inbox table, which is in the outbox's schema.
     */
    record Jdbc(@DefaultValue("SCS_INBOX") String tableName) {}

    /**
     * Where the ids are kept in MongoDB.
     *
     * @param collectionName Name of the inbox collection.
     */
    record Mongodb(@DefaultValue("SCS_INBOX") String collectionName) {}
}
