package dev.scsoutbox.internal.kafka;

import dev.scsoutbox.internal.config.OutboxProperties;
import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;

/**
 * The settings for Kafka.
 *
 * @param lateSerializers Class names of serializers that must not run in the business transaction, besides those whose configuration names a registry.
 * @param fencing Whether compacted topics are published to in transactions, so that a stale instance can't overwrite newer values.
 * @param exactlyOnce Topics whose messages a read_committed consumer sees exactly once, or * for all.
 * @param transactionalIdPrefix What the relay's transactional ids begin with. It must be the same on every instance.
 * @param receiptsTopic Compacted topic in which each transaction notes what it has published.
 * @param templateBinder Binder whose cluster gets the records of outboxKafkaTemplate. If not set, the default one.
 */
@ConfigurationProperties("scs-outbox.kafka")
record KafkaOutboxProperties(
        @DefaultValue List<String> lateSerializers,
        @DefaultValue("true") boolean fencing,
        @DefaultValue List<String> exactlyOnce,
        @DefaultValue("scs-outbox-") String transactionalIdPrefix,
        @DefaultValue("scs-outbox-receipts") String receiptsTopic,
        @Nullable String templateBinder) {

    private static final String ALL = "*";

    boolean isExactlyOnce(String topic) {
        return !exactlyOnce.isEmpty() && (exactlyOnce.contains(ALL) || lists(topic));
    }

    boolean lists(String name) {
        return exactlyOnce.stream().anyMatch(name::equalsIgnoreCase);
    }

    KafkaOutboxProperties {
        exactlyOnce = OutboxProperties.tidy(exactlyOnce);
        transactionalIdPrefix = transactionalIdPrefix.strip();
        receiptsTopic = receiptsTopic.strip();
        templateBinder = StringUtils.hasText(templateBinder) ? templateBinder.strip() : null;
        for (String topic : exactlyOnce) {
            OutboxConfigurationException.check(
                    topic.equals(ALL) || RecordLimits.isTopic(topic),
                    "kafka.exactly-once",
                    topic,
                    "whole names of topics, or *");
        }
        OutboxConfigurationException.check(
                RecordLimits.isTopic(receiptsTopic), "kafka.receipts-topic", receiptsTopic, "a topic's name");
        lateSerializers = OutboxProperties.tidy(lateSerializers);
        for (String name : lateSerializers) {
            // A mistyped name would leave the serializer in the transaction.
            OutboxConfigurationException.check(
                    ClassUtils.isPresent(name, null),
                    "kafka.late-serializers",
                    name,
                    "the full names of classes that the application has");
        }
    }
}
