package dev.scsoutbox.internal.rabbit;

import com.rabbitmq.client.LongString;
import dev.scsoutbox.internal.binder.ConsumerHeaders;
import java.util.Map;
import org.springframework.amqp.support.AmqpHeaders;
import org.springframework.integration.amqp.support.AmqpMessageHeaderErrorMessageStrategy;

/**
 * Removes the headers in which RabbitMQ's consumer passes its own objects, such as the channel, which can't be stored.
 */
final class RabbitConsumerHeaders implements ConsumerHeaders {

    @Override
    public void makeStorable(Map<String, Object> headers) {
        headers.remove(AmqpHeaders.CHANNEL);
        headers.remove(AmqpMessageHeaderErrorMessageStrategy.AMQP_RAW_MESSAGE);
        // The client delivers a long text as a LongString. A String is sent in the same way, and can be stored.
        headers.replaceAll((name, value) -> value instanceof LongString ? value.toString() : value);
    }
}
