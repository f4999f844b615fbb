package dev.scsoutbox.internal.kafka;

import dev.scsoutbox.internal.config.OutboxConfigurationException;
import dev.scsoutbox.internal.config.OutboxProperties;
import java.util.List;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.ClassUtils;

/**
 * The settings for Kafka.
 *
 * @param lateSerializers Class names of serializers that must not run in the business transaction, besides those whose configuration names a registry.
 */
@ConfigurationProperties("scs-outbox.kafka")
record KafkaOutboxProperties(@DefaultValue List<String> lateSerializers) {

    KafkaOutboxProperties {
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
