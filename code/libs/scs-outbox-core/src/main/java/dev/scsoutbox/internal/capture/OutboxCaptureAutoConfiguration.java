package dev.scsoutbox.internal.capture;

import dev.scsoutbox.internal.binder.ConsumerHeaders;
import dev.scsoutbox.internal.binder.ExternalPublisher;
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
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Role;

/** Wires capture. */
@AutoConfiguration
@ConditionalOnOutbox
public final class OutboxCaptureAutoConfiguration {

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static TransactionTracker outboxTransactionTracker() {
        return new TransactionTracker();
    }

    @Bean
    @Lazy(false)
    MessageWriter outboxMessageWriter(
            Outboxes outboxes,
            TransactionTracker transactions,
            Places places,
            ExternalPublisher external,
            ObjectProvider<ConsumerHeaders> consumerHeaders,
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
                new MessageEncoder(codec, properties.maxMessageSize(), external, keepsPayloads),
                new MessageSaver(transactions, places, listeners.orderedStream().toList()),
                outboxes,
                consumerHeaders.stream().toList(),
                listeners.orderedStream().toList(),
                tracer.getIfAvailable());
    }
}
