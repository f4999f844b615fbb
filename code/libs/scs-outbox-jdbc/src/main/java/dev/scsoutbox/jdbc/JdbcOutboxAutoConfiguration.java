package dev.scsoutbox.jdbc;

import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.config.ConditionalOnOutbox;
import javax.sql.DataSource;
import net.javacrumbs.shedlock.core.LockProvider;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.sql.init.dependency.DatabaseInitializationDependencyConfigurer;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Role;

/** Wires the SQL store, after Flyway, Liquibase and Boot's own scripts have run. */
@AutoConfiguration(after = DataSourceAutoConfiguration.class)
@ConditionalOnOutbox
@ConditionalOnMissingBean(OutboxMessageRepository.class)
@EnableConfigurationProperties(JdbcOutboxProperties.class)
@Import(DatabaseInitializationDependencyConfigurer.class)
public final class JdbcOutboxAutoConfiguration {

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static TransactionTracker outboxTransactionTracker() {
        return new TransactionTracker();
    }

    @Bean
    @DependsOnDatabaseInitialization
    OutboxMessageRepository jdbcOutboxMessageRepository(
            DataSource dataSource,
            BeanFactory beans,
            TransactionTracker transactions,
            JdbcOutboxProperties properties,
            ObjectProvider<LockProvider> lockProvider) {
        Database application = new Database(dataSource);
        Database relay = beans.containsBean(DedicatedPool.BEAN_NAME)
                ? new Database(beans.getBean(DedicatedPool.BEAN_NAME, DataSource.class))
                : application;
        return JdbcStoreFactory.open(application, relay, transactions, properties, lockProvider.getIfUnique() == null);
    }
}
