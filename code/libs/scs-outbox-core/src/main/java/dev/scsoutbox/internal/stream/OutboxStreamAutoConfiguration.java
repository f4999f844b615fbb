package dev.scsoutbox.internal.stream;

import dev.scsoutbox.internal.binder.Routes;
import dev.scsoutbox.internal.capture.MessageWriter;
import dev.scsoutbox.internal.config.ConditionalOnOutbox;
import dev.scsoutbox.internal.config.OutboxProperties;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Role;
import org.springframework.core.Ordered;
import org.springframework.integration.config.GlobalChannelInterceptor;

/** Wires the outbox into Spring Cloud Stream. */
@AutoConfiguration
@ConditionalOnOutbox
public final class OutboxStreamAutoConfiguration {

    @Bean
    static StreamBeansReplacer outboxStreamBeansReplacer() {
        return new StreamBeansReplacer();
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static FrameworkCalls outboxFrameworkCalls() {
        return new FrameworkCalls();
    }

    // The writer is looked up late: the store may depend on beans that depend on StreamBridge.
    @Bean
    @GlobalChannelInterceptor(order = Ordered.LOWEST_PRECEDENCE)
    CaptureInterceptor outboxChannelInterceptor(
            ObjectProvider<MessageWriter> writer, ObjectProvider<OutputCapture> outputs) {
        return new CaptureInterceptor(writer::getObject, outputs::getObject);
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
