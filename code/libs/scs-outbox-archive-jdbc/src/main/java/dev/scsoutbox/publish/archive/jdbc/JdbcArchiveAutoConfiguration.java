package dev.scsoutbox.publish.archive.jdbc;

import dev.scsoutbox.config.ConditionalOnOutbox;
import dev.scsoutbox.jdbc.JdbcOutboxAutoConfiguration;
import dev.scsoutbox.jdbc.SqlDatabases;
import dev.scsoutbox.publish.archive.ArchiveStore;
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
