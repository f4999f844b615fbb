package dev.scsoutbox.internal.jdbc;

import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.internal.config.ConditionalOnOutbox;
import dev.scsoutbox.internal.config.OutboxConfigurationException;
import dev.scsoutbox.internal.config.OutboxLock;
import dev.scsoutbox.internal.config.OutboxProperties;
import dev.scsoutbox.internal.owner.Ownership;
import dev.scsoutbox.internal.store.OperationsStore;
import dev.scsoutbox.internal.store.SharedState;
import dev.scsoutbox.internal.transaction.TransactionTracker;
import javax.sql.DataSource;
import net.javacrumbs.shedlock.core.LockProvider;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.sql.init.dependency.DatabaseInitializationDependencyConfigurer;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportRuntimeHints;

/** Wires the SQL store, after Flyway, Liquibase and Boot's own scripts have run. */
@AutoConfiguration(after = DataSourceAutoConfiguration.class)
@ConditionalOnOutbox
@ConditionalOnMissingBean(OutboxMessageRepository.class)
@EnableConfigurationProperties(JdbcOutboxProperties.class)
@Import(DatabaseInitializationDependencyConfigurer.class)
@ImportRuntimeHints(JdbcHints.class)
public final class JdbcOutboxAutoConfiguration {

    @Bean
    @DependsOnDatabaseInitialization
    SqlDatabases outboxSqlDatabases(
            ObjectProvider<DataSource> pools, BeanFactory beans, JdbcOutboxProperties properties) {
        DataSource dataSource = pools.getIfAvailable(() -> {
            throw new OutboxConfigurationException(
                    "The application has no DataSource. The outbox is for blocking applications, and can't use R2DBC.",
                    "Set spring.datasource.url, or define a DataSource bean.");
        });
        DataSource dedicated = beans.containsBean(SqlDatabases.DEDICATED_POOL)
                ? beans.getBean(SqlDatabases.DEDICATED_POOL, DataSource.class)
                : null;
        return new SqlDatabases(dataSource, dedicated, properties.initializeSchema());
    }

    @Bean
    SqlOutbox outboxSqlTables(
            SqlDatabases databases,
            JdbcOutboxProperties properties,
            OutboxProperties outbox,
            ObjectProvider<LockProvider> lockProvider) {
        return SqlOutbox.prepare(databases, properties.table(), lockProvider.getIfUnique() == null, outbox.cdc());
    }

    @Bean
    OutboxMessageRepository jdbcOutboxMessageRepository(SqlOutbox outbox, TransactionTracker transactions) {
        return outbox.open(transactions);
    }

    @Bean
    OperationsStore jdbcOutboxOperationsStore(SqlOutbox outbox) {
        return new JdbcOperationsStore(outbox.databases(), outbox.tables());
    }

    @Bean
    SharedState jdbcOutboxSharedState(SqlOutbox outbox, JdbcOutboxProperties properties) {
        return new JdbcSharedState(outbox.databases().relay(), outbox.tables(), properties.table());
    }

    @Bean
    ReplicationSlot outboxReplicationSlot(SqlDatabases databases, OutboxProperties outbox) {
        return new ReplicationSlot(databases, outbox.cdc().slotName());
    }

    @Bean
    @ConditionalOnOutbox(value = "publishing.enabled", cdc = ConditionalOnOutbox.Cdc.ON)
    CdcSweeper outboxCdcSweeper(
            SqlOutbox outbox, ReplicationSlot slot, ObjectProvider<OutboxLock> lock, Ownership ownership) {
        return new CdcSweeper(outbox.databases().relay(), outbox.tables(), slot, lock::getObject, ownership);
    }
}
