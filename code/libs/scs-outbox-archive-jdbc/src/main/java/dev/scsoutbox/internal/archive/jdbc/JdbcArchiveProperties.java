package dev.scsoutbox.internal.archive.jdbc;

import dev.scsoutbox.internal.jdbc.TableName;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings of the archive in SQL.
 *
 * @param tableName Name of the archive table.
 * @param schema Schema of the archive table. If not set, the connection's own.
 */
@ConfigurationProperties("scs-outbox.publishing.archive.jdbc")
record JdbcArchiveProperties(
        @DefaultValue("SCS_OUTBOX_ARCHIVE") String tableName,
        @Nullable String schema) {

    TableName table() {
        return TableName.of("publishing.archive.jdbc", schema, tableName);
    }
}
