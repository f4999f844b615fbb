package dev.scsoutbox.internal.capture;

import dev.scsoutbox.internal.binder.Routes;
import dev.scsoutbox.internal.codec.MessageCodec;
import dev.scsoutbox.internal.config.ConditionalOnOutbox;
import dev.scsoutbox.internal.config.OutboxProperties;
import dev.scsoutbox.internal.outbox.Outboxes;
import dev.scsoutbox.internal.trace.MessageTracer;
import dev.scsoutbox.internal.transaction.TransactionTracker;
import dev.scsoutbox.publish.OutboxMessagePublisherInterceptor;
import java.util.stream.Stream;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Role;
import org.springframework.core.Ordered;
import org.springframework.integration.config.GlobalChannelInterceptor;

/** Wires capture. */
@AutoConfiguration
@ConditionalOnOutbox
public final class OutboxCaptureAutoConfiguration {

    @Bean
    static StreamBeansReplacer outboxStreamBeansReplacer() {
        return new StreamBeansReplacer();
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static TransactionTracker outboxTransactionTracker() {
        return new TransactionTracker();
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static Deliveries outboxDeliveries() {
        return new Deliveries();
    }

    // The writer is looked up late: the store may depend on beans that depend on StreamBridge.
    @Bean
    @GlobalChannelInterceptor(order = Ordered.LOWEST_PRECEDENCE)
    CaptureInterceptor outboxChannelInterceptor(
            ObjectProvider<MessageWriter> writer, ObjectProvider<OutputCapture> outputs) {
        return new CaptureInterceptor(writer::getObject, outputs::getObject);
    }

    @Bean
    @Lazy(false)
    MessageWriter outboxMessageWriter(
            Outboxes outboxes,
            TransactionTracker transactions,
            Deliveries deliveries,
            MessageCodec codec,
            OutboxProperties properties,
            ListableBeanFactory beans,
            ObjectProvider<CaptureListener> listeners,
            ObjectProvider<MessageTracer> tracer) {
        boolean keepsPayloads = Stream.of(PayloadReader.class, OutboxMessagePublisherInterceptor.class)
                .anyMatch(type -> beans.getBeanNamesForType(type).length > 0);
        if (properties.insertAt() == OutboxProperties.InsertAt.SEND) {
            transactions.insertAtSend();
        }
        return new MessageWriter(
                new MessageSaver(
                        transactions, deliveries, listeners.orderedStream().toList()),
                codec,
                outboxes,
                properties,
                keepsPayloads,
                listeners.orderedStream().toList(),
                tracer.getIfAvailable());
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
