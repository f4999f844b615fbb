package dev.scsoutbox.inbox;

import dev.scsoutbox.internal.capture.InputListener;
import dev.scsoutbox.internal.config.ConditionalOnOutbox;
import dev.scsoutbox.internal.config.OutboxConfigurationException;
import dev.scsoutbox.internal.jdbc.SqlDatabases;
import dev.scsoutbox.internal.jdbc.TableName;
import dev.scsoutbox.internal.mongodb.MongoDatabases;
import dev.scsoutbox.internal.operations.Expiry;
import dev.scsoutbox.internal.transaction.TransactionTracker;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** Wires the inbox, in the outbox's own database. */
@AutoConfiguration(
        afterName = {
            "dev.scsoutbox.internal.jdbc.JdbcOutboxAutoConfiguration",
            "dev.scsoutbox.internal.mongodb.MongoOutboxAutoConfiguration"
        })
@ConditionalOnOutbox(value = "inbox.enabled", byDefault = false)
@EnableConfigurationProperties(InboxProperties.class)
final class InboxAutoConfiguration {

    @Bean
    Inbox outboxInbox(ObjectProvider<InboxStore> stores, ListableBeanFactory beans) {
        InboxStore store = stores.getIfAvailable(() -> {
            throw new OutboxConfigurationException(
                    "scs-outbox.inbox.enabled is true, but the outbox's store has no inbox.",
                    "Use the store of one of the starters, or turn the inbox off.");
        });
        return new Inbox(store, () -> TransactionManagers.ofTheDatabase(beans));
    }

    @Bean
    InboxBindings outboxInboxBindings(
            ApplicationContext context,
            Inbox inbox,
            InboxProperties properties,
            ObjectProvider<InputListener> listeners) {
        return new InboxBindings(
                context, inbox, properties, listeners.orderedStream().toList());
    }

    @Bean
    Expiry outboxInboxExpiry(ObjectProvider<InboxStore> store, InboxProperties properties) {
        return new Expiry(
                InboxProperties.RETENTION,
                properties.retention(),
                before -> store.getObject().deleteBefore(before, Expiry.BATCH));
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnOutbox(value = "inbox.enabled", byDefault = false)
    @ConditionalOnBean(type = "dev.scsoutbox.internal.jdbc.SqlDatabases")
    static class InSql {

        @Bean
        InboxStore jdbcInboxStore(
                SqlDatabases databases,
                InboxProperties properties,
                TransactionTracker transactions,
                Environment environment) {
            String schema = Binder.get(environment)
                    .bind("scs-outbox.jdbc.schema", String.class)
                    .orElse(null);
            return JdbcInboxStore.open(
                    databases,
                    TableName.of("inbox.jdbc", schema, properties.jdbc().tableName()),
                    transactions);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnOutbox(value = "inbox.enabled", byDefault = false)
    @ConditionalOnBean(type = "dev.scsoutbox.internal.mongodb.MongoDatabases")
    static class InMongo {

        @Bean
        InboxStore mongoInboxStore(
                MongoDatabases databases, InboxProperties properties, TransactionTracker transactions) {
            return MongoInboxStore.open(
                    databases,
                    MongoDatabases.collectionName(
                            "inbox.mongodb", properties.mongodb().collectionName()),
                    transactions);
        }
    }
}
