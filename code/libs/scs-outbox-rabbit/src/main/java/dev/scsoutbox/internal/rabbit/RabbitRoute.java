package dev.scsoutbox.internal.rabbit;

import dev.scsoutbox.internal.binder.OutputBinding;
import dev.scsoutbox.internal.binder.Route;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.springframework.messaging.Message;

/** The way from one binding to RabbitMQ. */
record RabbitRoute(OutputBinding binding, String exchange, Expressions expressions, ConfirmingSender sender)
        implements Route {

    @Override
    public Optional<UnaryOperator<Message<?>>> firstStep() {
        return expressions.firstStep();
    }

    @Override
    public Message<?> prepare(Message<?> message) {
        Expressions.checkLength("exchange's name", exchange);
        return expressions.apply(message);
    }

    @Override
    public String destination(Message<?> message) {
        return exchange;
    }

    @Override
    public int provision() {
        return sender.channel(binding.destination()).partitionCount();
    }

    @Override
    public String describe() {
        return "confirmed, with one message in flight per group";
    }
}
