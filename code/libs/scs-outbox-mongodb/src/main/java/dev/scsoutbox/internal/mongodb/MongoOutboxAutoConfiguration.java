package dev.scsoutbox.internal.mongodb;

import com.mongodb.client.MongoClient;
import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.OutboxTenants;
import dev.scsoutbox.internal.config.ConditionalOnOutbox;
import dev.scsoutbox.internal.outbox.OutboxSource;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.data.mongodb.MongoDatabaseFactory;
import org.springframework.data.mongodb.core.MongoTemplate;

/** Wires the MongoDB store. */
@AutoConfiguration(
        afterName = {
            "org.springframework.boot.data.mongodb.autoconfigure.DataMongoAutoConfiguration",
            "dev.scsoutbox.internal.jdbc.JdbcOutboxAutoConfiguration"
        })
@ConditionalOnOutbox
@ConditionalOnClass(MongoClient.class)
@ConditionalOnBean(MongoTemplate.class)
@ConditionalOnMissingBean({OutboxMessageRepository.class, OutboxSource.class})
@ImportRuntimeHints(MongoHooks.class)
@EnableConfigurationProperties(MongoOutboxProperties.class)
public final class MongoOutboxAutoConfiguration {

    @Bean
    MongoSource outboxMongoSource(
            MongoTemplate template,
            ObjectProvider<OutboxTenants<MongoDatabaseFactory>> tenants,
            MongoOutboxProperties properties,
            BeanFactory beans) {
        MongoDatabaseFactory dedicated = beans.containsBean(MongoDatabases.DEDICATED_TEMPLATE)
                ? beans.getBean(MongoDatabases.DEDICATED_TEMPLATE, MongoTemplate.class)
                        .getMongoDatabaseFactory()
                : null;
        return new MongoSource(
                template.getMongoDatabaseFactory(), tenants.getIfAvailable(), dedicated, properties.collectionName());
    }

    @Bean
    SmartInitializingSingleton outboxMongoTransactionManagerCheck(ListableBeanFactory beans) {
        return () -> MongoRequirements.checkTransactionManager(beans);
    }
}
