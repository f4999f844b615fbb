package dev.scsoutbox.internal.mongodb;

import com.mongodb.client.MongoClient;
import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.internal.config.ConditionalOnOutbox;
import dev.scsoutbox.internal.store.OperationsStore;
import dev.scsoutbox.internal.store.SharedState;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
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
@ConditionalOnMissingBean(OutboxMessageRepository.class)
@EnableConfigurationProperties(MongoOutboxProperties.class)
public final class MongoOutboxAutoConfiguration {

    @Bean
    MongoDatabases outboxMongoDatabases(MongoTemplate template, BeanFactory beans) {
        MongoTemplate relay = beans.containsBean(MongoDatabases.DEDICATED_TEMPLATE)
                ? beans.getBean(MongoDatabases.DEDICATED_TEMPLATE, MongoTemplate.class)
                : template;
        return new MongoDatabases(template.getMongoDatabaseFactory(), relay.getMongoDatabaseFactory());
    }

    @Bean
    OutboxMessageRepository mongoOutboxMessageRepository(MongoDatabases databases, MongoOutboxProperties properties) {
        return databases.openStore(properties.collectionName());
    }

    @Bean
    SmartInitializingSingleton outboxMongoTransactionManagerCheck(ListableBeanFactory beans) {
        return () -> MongoRequirements.checkTransactionManager(beans);
    }

    @Bean
    SharedState mongoOutboxSharedState(MongoDatabases databases, MongoOutboxProperties properties) {
        return new MongoSharedState(
                databases.collection(properties.collectionName() + StateCollection.SUFFIX),
                databases.collection(properties.collectionName()));
    }

    @Bean
    OperationsStore mongoOutboxOperationsStore(MongoDatabases databases, MongoOutboxProperties properties) {
        return databases.openOperations(properties.collectionName());
    }
}
