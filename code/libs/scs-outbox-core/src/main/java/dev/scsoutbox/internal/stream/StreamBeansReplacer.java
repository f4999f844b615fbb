package dev.scsoutbox.internal.stream;

import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import dev.scsoutbox.internal.hooks.StreamHooks;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.cloud.stream.binding.BindingService;
import org.springframework.cloud.stream.config.BindingServiceConfiguration;
import org.springframework.cloud.stream.config.BindingServiceProperties;

/**
 * Puts the outbox's subclasses in the place of two of Spring Cloud Stream's beans. Ordering the auto-configurations
 * would not do: an application, or the test binder, can import Stream's configuration ahead of them all.
 */
final class StreamBeansReplacer implements BeanFactoryPostProcessor {

    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
        StreamHooks.ALL.verify();
        replace(beans, BindingServiceProperties.class, OutboxBindingServiceProperties.class);
        replace(beans, BindingService.class, OutboxBindingService.class);
    }

    private static <T> void replace(
            ConfigurableListableBeanFactory beans, Class<T> type, Class<? extends T> replacement) {
        for (String name : beans.getBeanNamesForType(type, true, false)) {
            BeanDefinition definition = beans.getBeanDefinition(name);
            boolean streams = BindingServiceProperties.class.getName().equals(definition.getBeanClassName())
                    || BindingServiceConfiguration.class.getName().equals(definition.getFactoryBeanName());
            if (streams) {
                BeanDefinitionRegistry registry = (BeanDefinitionRegistry) beans;
                registry.removeBeanDefinition(name);
                registry.registerBeanDefinition(name, new RootBeanDefinition(replacement));
            } else if (!beans.isTypeMatch(name, replacement)) {
                throw new OutboxConfigurationException(
                        "The application has a %s of its own, so the outbox can't see its sends."
                                .formatted(type.getSimpleName()),
                        "Remove the bean " + name + ".");
            }
        }
    }
}
