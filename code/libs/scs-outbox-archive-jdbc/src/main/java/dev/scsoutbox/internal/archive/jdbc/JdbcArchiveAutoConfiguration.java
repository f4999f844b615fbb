package dev.scsoutbox.internal.archive.jdbc;

import dev.scsoutbox.internal.archive.ArchiveStore;
import dev.scsoutbox.internal.config.ConditionalOnOutbox;
import dev.scsoutbox.internal.jdbc.JdbcOutboxAutoConfiguration;
import dev.scsoutbox.internal.jdbc.SqlDatabases;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;

/** Wires the archive beside an outbox in SQL. */
@AutoConfiguration(after = JdbcOutboxAutoConfiguration.class)
@ConditionalOnOutbox(value = "publishing.archive.enabled", byDefault = false)
@ConditionalOnBean(SqlDatabases.class)
@EnableConfigurationProperties(JdbcArchiveProperties.class)
public final class JdbcArchiveAutoConfiguration {

    @Bean
    ArchiveStore jdbcOutboxArchiveStore(SqlDatabases databases, JdbcArchiveProperties properties) {
        return JdbcArchiveStore.open(databases, properties.table());
    }
}
