package dev.scsoutbox.internal.binder;

import dev.scsoutbox.internal.config.ConditionalOnOutbox;
import dev.scsoutbox.internal.config.OutboxProperties;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.cloud.stream.binder.BinderFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ImportRuntimeHints;

/** Wires the routes from bindings to brokers. */
@AutoConfiguration
@ConditionalOnOutbox
@ImportRuntimeHints(BinderHints.class)
public final class OutboxRoutesAutoConfiguration {

    @Bean
    BinderContexts outboxBinderContexts(ApplicationContext context) {
        return new BinderContexts(context);
    }

    // Its connections must close before the binders do.
    @Bean(destroyMethod = "disconnect")
    Routes outboxRoutes(
            ApplicationContext context,
            BinderFactory binderFactory,
            BinderContexts binders,
            ObjectProvider<BinderAdapter> adapters,
            OutboxProperties properties) {
        return new Routes(new RouteFactory(
                context, binderFactory, binders, adapters.orderedStream().toList(), properties));
    }
}
