package dev.scsoutbox.capture;

import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.binder.Routes;
import dev.scsoutbox.config.ConditionalOnOutbox;
import dev.scsoutbox.config.OutboxProperties;
import dev.scsoutbox.serialization.MessageCodec;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.SearchStrategy;
import org.springframework.cloud.stream.binder.BinderFactory;
import org.springframework.cloud.stream.binding.BindingService;
import org.springframework.cloud.stream.config.BindingServiceConfiguration;
import org.springframework.cloud.stream.config.BindingServiceProperties;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.Ordered;
import org.springframework.integration.config.GlobalChannelInterceptor;
import org.springframework.scheduling.TaskScheduler;
import tools.jackson.databind.ObjectMapper;

/** Wires capture. Two of its beans take the place of Spring Cloud Stream's. */
@AutoConfiguration(before = BindingServiceConfiguration.class)
@ConditionalOnOutbox
public final class OutboxCaptureAutoConfiguration {

    @Bean(OutboxBindingServiceProperties.BEAN_NAME)
    BindingServiceProperties outboxBindingServiceProperties(ObjectProvider<OutputCapture> capture) {
        return new OutboxBindingServiceProperties(capture::getObject);
    }

    @Bean
    @ConditionalOnMissingBean(search = SearchStrategy.CURRENT)
    BindingService bindingService(
            BindingServiceProperties properties,
            BinderFactory binderFactory,
            TaskScheduler taskScheduler,
            ObjectProvider<ObjectMapper> objectMapper,
            OutputCapture capture) {
        return new OutboxBindingService(
                properties, binderFactory, taskScheduler, objectMapper.getIfUnique(ObjectMapper::new), capture);
    }

    // The writer is looked up late: the store may depend on beans that depend on StreamBridge.
    @Bean
    @GlobalChannelInterceptor(order = Ordered.LOWEST_PRECEDENCE)
    CaptureInterceptor outboxChannelInterceptor(ObjectProvider<MessageWriter> writer) {
        return new CaptureInterceptor(writer::getObject);
    }

    @Bean
    @Lazy(false)
    MessageWriter outboxMessageWriter(
            OutboxMessageRepository repository,
            MessageCodec codec,
            OutboxProperties properties,
            ObjectProvider<CaptureListener> listeners) {
        return new MessageWriter(
                repository,
                codec,
                properties.maxMessageSize(),
                listeners.orderedStream().toList());
    }

    @Bean
    PartitionCounts outboxPartitionCounts() {
        return new PartitionCounts();
    }

    @Bean
    OutputCapture outboxOutputCapture(
            ApplicationContext context,
            OutboxProperties properties,
            Routes routes,
            CaptureInterceptor interceptor,
            PartitionCounts partitionCounts) {
        Coverage coverage = new Coverage(properties.bindings(), () -> DeclaredBindings.find(context));
        return new OutputCapture(context, coverage, routes, interceptor, partitionCounts);
    }
}
