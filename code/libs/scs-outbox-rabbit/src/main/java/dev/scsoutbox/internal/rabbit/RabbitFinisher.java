package dev.scsoutbox.internal.rabbit;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.internal.binder.Finisher;
import dev.scsoutbox.internal.binder.Leeway;
import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.internal.codec.BrokerRecord;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.amqp.support.AmqpHeaders;
import org.springframework.messaging.Message;
import org.springframework.messaging.support.MessageBuilder;

/**
 * Makes one binding's messages into what its channel would publish.
 *
 * @param builders gives, for an exchange, a function that runs the binder's handler without publishing. A row of an
 *     earlier format may be for an exchange that is no longer the binding's
 */
record RabbitFinisher(
        String ownDestination,
        Expressions expressions,
        Function<String, Function<Message<?>, RabbitRecords.Publication>> builders,
        boolean dropsUnroutable,
        ConfirmingSender sender)
        implements Finisher {

    @Override
    public Optional<UnaryOperator<Message<?>>> firstStep() {
        return expressions.firstStep();
    }

    @Override
    public Message<?> prepare(Message<?> message) {
        Expressions.checkLength("exchange's name", ownDestination);
        if (message.getHeaders().containsKey(AmqpHeaders.PUBLISH_CONFIRM_CORRELATION)) {
            throw SendFailure.refused(
                    "It has a CorrelationData, whose future can't be stored. Use an OutboxMessagePublisherInterceptor to hear of the confirm.");
        }
        return expressions.apply(message);
    }

    @Override
    public boolean isScaffolding(String header) {
        return Expressions.isResult(header);
    }

    @Override
    public char protocol() {
        return RabbitRecords.PROTOCOL;
    }

    @Override
    public @Nullable BrokerRecord finish(OutboxMessage message, Leeway leeway) {
        RabbitRecords.Publication built = builders.apply(sender.exchangeOf(message.getDestination()))
                .apply(expressions.applyIfMissing(MessageBuilder.withPayload(message.getPayload())
                        .copyHeaders(message.getHeaders())
                        .setHeaderIfAbsent(
                                AmqpHeaders.MESSAGE_ID, message.getId().toString())
                        .build()));
        Expressions.checkLength("routing key", built.routingKey());
        BrokerRecord.Part value = BrokerRecord.Part.of(built.body());
        if (leeway.defers() && leeway.engineWants().test(message.getPayload())) {
            // The application's engine stores the payload, and the body is made from that later. If a post-processor
            // has changed the body, that would lose the change, so the whole record is left to the relay.
            if (!Arrays.equals(built.body(), RabbitRecords.bodyOf(message.getPayload()))) {
                return null;
            }
            value = BrokerRecord.Part.late(message.getPayload());
        }
        return RabbitRecords.of(built, message, value, dropsUnroutable);
    }
}
