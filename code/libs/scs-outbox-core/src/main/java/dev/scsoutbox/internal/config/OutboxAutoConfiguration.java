package dev.scsoutbox.internal.config;

import dev.scsoutbox.internal.codec.MessageCodec;
import dev.scsoutbox.internal.threads.Background;
import dev.scsoutbox.serialization.SerializationEngine;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.boot.autoconfigure.AutoConfigureOrder;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.Ordered;
import org.springframework.core.env.ConfigurableEnvironment;

/**
 * Wires what capture and the relay share. It runs first, so that {@link NamedBeansRegistrar} has hidden the outbox's
 * own beans before Boot's conditions look for beans of their types.
 */
@AutoConfiguration
@AutoConfigureOrder(Ordered.HIGHEST_PRECEDENCE)
@Import(NamedBeansRegistrar.class)
@ImportRuntimeHints(KnownKeys.Hints.class)
public final class OutboxAutoConfiguration {

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnOutbox
    @EnableConfigurationProperties(OutboxProperties.class)
    static class Enabled {

        // Before any bean is made, since a mistyped key may be why one of them fails.
        @Bean
        static BeanFactoryPostProcessor outboxKeyCheck(ConfigurableEnvironment environment) {
            return beans -> KnownKeys.fromMetadata().check(environment);
        }

        @Bean
        Background outboxBackground() {
            return new Background();
        }

        @Bean
        MessageCodec outboxMessageCodec(
                OutboxProperties properties, ObjectProvider<SerializationEngine> custom, BeanFactory beanFactory) {
            List<String> trusted = new ArrayList<>(properties.serialization().trustedPackages());
            if (AutoConfigurationPackages.has(beanFactory)) {
                trusted.addAll(AutoConfigurationPackages.get(beanFactory));
            }
            BuiltInEngines builtIn = new BuiltInEngines(trusted);
            return new MessageCodec(
                    custom.getIfAvailable(
                            () -> builtIn.get(properties.serialization().engine())),
                    Stream.concat(builtIn.all(), custom.stream()).toList());
        }
    }
}
