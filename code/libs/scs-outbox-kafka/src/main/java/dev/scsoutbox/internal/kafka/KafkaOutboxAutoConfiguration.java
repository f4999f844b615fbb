package dev.scsoutbox.internal.kafka;

import dev.scsoutbox.internal.config.ConditionalOnOutbox;
import dev.scsoutbox.internal.config.OutboxProperties;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.cloud.stream.binder.kafka.KafkaMessageChannelBinder;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.context.annotation.Lazy;

/** Wires the Kafka senders, where the application has the Kafka binder. */
@AutoConfiguration
@ConditionalOnOutbox
@ConditionalOnClass(KafkaMessageChannelBinder.class)
@EnableConfigurationProperties(KafkaOutboxProperties.class)
@ImportRuntimeHints(KafkaHints.class)
public final class KafkaOutboxAutoConfiguration {

    @Bean
    @Lazy(false)
    KafkaBinderAdapter outboxKafkaBinderAdapter(
            ApplicationContext context, OutboxProperties properties, KafkaOutboxProperties kafka) {
        return new KafkaBinderAdapter(context, properties, kafka);
    }
}
