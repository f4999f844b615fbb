package dev.scsoutbox.internal.archive.jdbc;

import dev.scsoutbox.internal.archive.ArchiveStore;
import dev.scsoutbox.internal.config.ConditionalOnOutbox;
import dev.scsoutbox.internal.jdbc.JdbcOutboxAutoConfiguration;
import dev.scsoutbox.internal.jdbc.SqlSource;
import dev.scsoutbox.internal.jdbc.TableName;
import dev.scsoutbox.internal.outbox.Outboxes;
import dev.scsoutbox.internal.outbox.PerOutbox;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;

/** Wires the archive beside an outbox in SQL. */
@AutoConfiguration(after = JdbcOutboxAutoConfiguration.class)
@ConditionalOnOutbox(value = "publishing.archive.enabled", byDefault = false)
@ConditionalOnBean(SqlSource.class)
@EnableConfigurationProperties(JdbcArchiveProperties.class)
public final class JdbcArchiveAutoConfiguration {

    @Bean
    PerOutbox<ArchiveStore> jdbcOutboxArchiveStores(
            Outboxes outboxes, SqlSource source, JdbcArchiveProperties properties) {
        TableName table = properties.table();
        return outboxes.each(outbox -> JdbcArchiveStore.open(source.databasesOf(outbox), table));
    }
}
