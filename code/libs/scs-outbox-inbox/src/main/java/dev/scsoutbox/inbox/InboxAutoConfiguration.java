package dev.scsoutbox.inbox;

import dev.scsoutbox.internal.capture.InputListener;
import dev.scsoutbox.internal.config.ConditionalOnOutbox;
import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import dev.scsoutbox.internal.jdbc.SqlSource;
import dev.scsoutbox.internal.jdbc.TableName;
import dev.scsoutbox.internal.mongodb.MongoCollections;
import dev.scsoutbox.internal.mongodb.MongoSource;
import dev.scsoutbox.internal.operations.Expiry;
import dev.scsoutbox.internal.outbox.Outboxes;
import dev.scsoutbox.internal.outbox.PerOutbox;
import dev.scsoutbox.internal.threads.Background;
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

/** Wires the inbox, in each outbox's own database. */
@AutoConfiguration(
        afterName = {
            "dev.scsoutbox.internal.jdbc.JdbcOutboxAutoConfiguration",
            "dev.scsoutbox.internal.mongodb.MongoOutboxAutoConfiguration"
        })
@ConditionalOnOutbox(value = "inbox.enabled", byDefault = false)
@EnableConfigurationProperties(InboxProperties.class)
final class InboxAutoConfiguration {

    @Bean
    Tenancy outboxInboxTenancy(ListableBeanFactory beans, Outboxes outboxes) {
        return new Tenancy(beans, outboxes);
    }

    @Bean
    Inbox outboxInbox(ObjectProvider<PerOutbox<InboxStore>> stores, Outboxes outboxes, ListableBeanFactory beans) {
        PerOutbox<InboxStore> store = stores.getIfAvailable(() -> {
            throw new OutboxConfigurationException(
                    "scs-outbox.inbox.enabled is true, but the outbox's store has no inbox.",
                    "Use the store of one of the starters, or turn the inbox off.");
        });
        return new Inbox(() -> store.of(outboxes.current()), () -> TransactionManagers.ofTheDatabase(beans));
    }

    @Bean
    InboxBindings outboxInboxBindings(
            ApplicationContext context,
            Inbox inbox,
            Tenancy tenancy,
            InboxProperties properties,
            ObjectProvider<InputListener> listeners) {
        return new InboxBindings(
                context, inbox, tenancy, properties, listeners.orderedStream().toList());
    }

    @Bean
    Expiry outboxInboxExpiry(ObjectProvider<PerOutbox<InboxStore>> stores, InboxProperties properties) {
        return new Expiry(
                InboxProperties.RETENTION,
                properties.retention(),
                (outbox, before) -> stores.getObject().of(outbox).deleteBefore(before, Expiry.BATCH));
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnOutbox(value = "inbox.enabled", byDefault = false)
    @ConditionalOnBean(type = "dev.scsoutbox.internal.jdbc.SqlSource")
    static class InSql {

        @Bean
        PerOutbox<InboxStore> jdbcInboxStores(
                Outboxes outboxes,
                SqlSource source,
                Tenancy tenancy,
                Background background,
                InboxProperties properties,
                TransactionTracker transactions,
                Environment environment) {
            String schema = Binder.get(environment)
                    .bind("scs-outbox.jdbc.schema", String.class)
                    .orElse(null);
            TableName table =
                    TableName.of("inbox.jdbc", schema, properties.jdbc().tableName());
            return outboxes.each(outbox -> JdbcInboxStore.open(
                    source.databasesOf(outbox),
                    table,
                    transactions,
                    new InboxTables(
                            source.databasesOf(outbox),
                            table,
                            outbox.state().orElseThrow(),
                            tenancy::mayChangeTheSchema,
                            background.chores())));
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnOutbox(value = "inbox.enabled", byDefault = false)
    @ConditionalOnBean(type = "dev.scsoutbox.internal.mongodb.MongoSource")
    static class InMongo {

        @Bean
        PerOutbox<InboxStore> mongoInboxStores(
                Outboxes outboxes, MongoSource source, InboxProperties properties, TransactionTracker transactions) {
            String name = MongoCollections.collectionName(
                    "inbox.mongodb", properties.mongodb().collectionName());
            return outboxes.each(outbox -> MongoInboxStore.open(source.databasesOf(outbox), name, transactions));
        }
    }
}
