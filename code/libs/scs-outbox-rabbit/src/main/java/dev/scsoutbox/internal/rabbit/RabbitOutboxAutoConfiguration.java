package dev.scsoutbox.internal.rabbit;

import dev.scsoutbox.internal.config.ConditionalOnOutbox;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.cloud.stream.binder.rabbit.RabbitMessageChannelBinder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ImportRuntimeHints;

/** Wires the RabbitMQ sender, where the application has the RabbitMQ binder. */
@AutoConfiguration
@ConditionalOnOutbox
@ConditionalOnClass(RabbitMessageChannelBinder.class)
@ImportRuntimeHints(RabbitHooks.class)
@EnableConfigurationProperties(RabbitOutboxProperties.class)
public final class RabbitOutboxAutoConfiguration {

    @Bean
    RabbitBinderAdapter outboxRabbitBinderAdapter(BeanFactory beans, RabbitOutboxProperties properties) {
        return new RabbitBinderAdapter(beans, properties.dropUnroutable());
    }

    @Bean
    RabbitConsumerHeaders outboxRabbitConsumerHeaders() {
        return new RabbitConsumerHeaders();
    }
}
