package dev.scsoutbox.internal.jdbc;

import dev.scsoutbox.internal.config.OutboxProperties;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.sql.init.DatabaseInitializationMode;

/**
 * The settings of the SQL store.
 *
 * @param tableName Name of the outbox table. The names of the tables beside it begin with this one.
 * @param schema Schema of these tables. If not set, the connection's own.
 * @param initializeSchema When to create missing tables and upgrade older ones at start-up.
 * @param dataSources Bean names of the DataSources that each have an outbox. If empty, the primary one.
 */
@ConfigurationProperties("scs-outbox.jdbc")
record JdbcOutboxProperties(
        @DefaultValue("SCS_OUTBOX") String tableName,
        @Nullable String schema,
        @DefaultValue("always") DatabaseInitializationMode initializeSchema,
        @DefaultValue List<String> dataSources) {

    JdbcOutboxProperties {
        dataSources = OutboxProperties.tidy(dataSources);
    }

    TableName table() {
        return TableName.of("jdbc", schema, tableName);
    }
}
