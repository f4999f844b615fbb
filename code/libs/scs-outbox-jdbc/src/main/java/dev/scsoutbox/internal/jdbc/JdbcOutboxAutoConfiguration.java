package dev.scsoutbox.internal.jdbc;

import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.OutboxTenants;
import dev.scsoutbox.internal.cdc.CdcProperties;
import dev.scsoutbox.internal.config.ConditionalOnOutbox;
import dev.scsoutbox.internal.outbox.OutboxLock;
import dev.scsoutbox.internal.outbox.OutboxSource;
import dev.scsoutbox.internal.outbox.OutboxTasks;
import dev.scsoutbox.internal.outbox.Outboxes;
import dev.scsoutbox.internal.outbox.PerOutbox;
import dev.scsoutbox.internal.threads.Background;
import dev.scsoutbox.internal.transaction.TransactionTracker;
import javax.sql.DataSource;
import net.javacrumbs.shedlock.core.LockProvider;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.sql.init.dependency.DatabaseInitializationDependencyConfigurer;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.context.annotation.Lazy;

/** Wires the SQL store, after Flyway, Liquibase and Boot's own scripts have run. */
@AutoConfiguration(after = DataSourceAutoConfiguration.class)
@ConditionalOnOutbox
@ConditionalOnMissingBean({OutboxMessageRepository.class, OutboxSource.class})
@EnableConfigurationProperties(JdbcOutboxProperties.class)
@Import(DatabaseInitializationDependencyConfigurer.class)
@ImportRuntimeHints(JdbcHooks.class)
public final class JdbcOutboxAutoConfiguration {

    @Bean
    @DependsOnDatabaseInitialization
    SqlSource outboxSqlSource(
            ListableBeanFactory beans,
            ObjectProvider<OutboxTenants<DataSource>> tenants,
            JdbcOutboxProperties properties,
            CdcProperties cdc,
            ObjectProvider<LockProvider> lockProvider,
            TransactionTracker transactions) {
        DataSource dedicated = beans.containsBean(SqlDatabases.DEDICATED_POOL)
                ? beans.getBean(SqlDatabases.DEDICATED_POOL, DataSource.class)
                : null;
        return new SqlSource(
                DataSources.find(beans, properties.dataSources()),
                tenants.getIfAvailable(),
                dedicated,
                properties,
                lockProvider.getIfUnique() == null,
                cdc,
                transactions);
    }

    @Bean
    @Lazy(false)
    ReplicationSlots outboxReplicationSlots(Outboxes outboxes, CdcProperties cdc) {
        return new ReplicationSlots(outboxes, cdc);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnOutbox(value = "cdc.enabled", byDefault = false)
    static class WithCdc {

        @Bean
        @ConditionalOnOutbox("publishing.enabled")
        OutboxTasks<CdcSweeper> outboxCdcSweepers(
                Outboxes outboxes, ReplicationSlots slots, PerOutbox<OutboxLock> locks, Background background) {
            return new OutboxTasks<>(outboxes, outbox -> new CdcSweeper(outbox, slots.of(outbox), locks, background));
        }
    }
}
