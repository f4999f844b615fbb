package dev.scsoutbox.internal.config;

import java.util.List;
import java.util.concurrent.Executor;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.type.AnnotationMetadata;

/**
 * Hides the pools, clients and executors that the application defines for the outbox from lookups by type. Otherwise
 * Boot would not create its own, and the whole application would run on the relay's.
 */
class NamedBeansRegistrar implements ImportBeanDefinitionRegistrar {

    private static final List<String> INFRASTRUCTURE_PACKAGES =
            List.of("org.springframework.", "com.mongodb.", "com.zaxxer.");

    private final BeanFactory beanFactory;

    NamedBeansRegistrar(BeanFactory beanFactory) {
        this.beanFactory = beanFactory;
    }

    @Override
    public void registerBeanDefinitions(AnnotationMetadata metadata, BeanDefinitionRegistry registry) {
        for (String name : registry.getBeanDefinitionNames()) {
            boolean named = name.startsWith("outboxPublishing")
                    || name.equals("outboxExecutorService")
                    || name.equals("outboxAfterCommitExecutor");
            if (named
                    && isInfrastructure(beanFactory.getType(name, false))
                    && registry.getBeanDefinition(name) instanceof AbstractBeanDefinition definition) {
                definition.setDefaultCandidate(false);
            }
        }
    }

    // An application's own class that happens to have such a name must stay injectable.
    private static boolean isInfrastructure(@Nullable Class<?> type) {
        return type != null
                && (DataSource.class.isAssignableFrom(type)
                        || Executor.class.isAssignableFrom(type)
                        || INFRASTRUCTURE_PACKAGES.stream().anyMatch(type.getName()::startsWith));
    }
}
