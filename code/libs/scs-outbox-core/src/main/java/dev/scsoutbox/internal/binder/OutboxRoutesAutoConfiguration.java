package dev.scsoutbox.internal.binder;

import dev.scsoutbox.internal.config.ConditionalOnOutbox;
import dev.scsoutbox.internal.config.OutboxProperties;
import dev.scsoutbox.internal.hooks.StreamHooks;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.cloud.stream.binder.BinderFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.context.annotation.Role;

/** Wires the routes from bindings to brokers. */
@AutoConfiguration
@ConditionalOnOutbox
@ImportRuntimeHints(StreamHooks.class)
public final class OutboxRoutesAutoConfiguration {

    @Bean
    BinderContexts outboxBinderContexts(ApplicationContext context) {
        return new BinderContexts(context);
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static BindingCallbacks outboxBindingCallbacks(ApplicationContext context) {
        return new BindingCallbacks(context);
    }

    // The routes' connections must close before the binders do.
    @Bean(destroyMethod = "disconnect")
    Routes outboxRoutes(
            ApplicationContext context,
            BinderFactory binderFactory,
            BinderContexts binders,
            BindingCallbacks callbacks,
            ObjectProvider<BinderAdapter> adapters,
            OutboxProperties properties,
            ExternalPublisher external) {
        return new Routes(new RouteFactory(
                context,
                binderFactory,
                binders,
                callbacks,
                adapters.orderedStream().toList(),
                properties,
                external));
    }
}
