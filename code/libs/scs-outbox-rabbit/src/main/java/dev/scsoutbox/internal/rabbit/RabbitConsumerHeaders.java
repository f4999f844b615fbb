package dev.scsoutbox.internal.rabbit;

import com.rabbitmq.client.LongString;
import dev.scsoutbox.internal.binder.ConsumerHeaders;
import java.util.Map;
import org.springframework.amqp.support.AmqpHeaders;
import org.springframework.integration.amqp.support.AmqpMessageHeaderErrorMessageStrategy;

/** Drops the handles that RabbitMQ's consumer puts on a message. */
final class RabbitConsumerHeaders implements ConsumerHeaders {

    @Override
    public void makeStorable(Map<String, Object> headers) {
        headers.remove(AmqpHeaders.CHANNEL);
        headers.remove(AmqpMessageHeaderErrorMessageStrategy.AMQP_RAW_MESSAGE);
        // The client leaves a long text in a class of its own, which it would send as any other text.
        headers.replaceAll((name, value) -> value instanceof LongString ? value.toString() : value);
    }
}
