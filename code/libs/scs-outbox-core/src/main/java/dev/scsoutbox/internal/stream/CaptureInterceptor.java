package dev.scsoutbox.internal.stream;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.internal.binder.Delivery;
import dev.scsoutbox.internal.binder.Route;
import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.internal.capture.MessageWriter;
import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.springframework.core.log.LogFormatUtils;
import org.springframework.integration.channel.AbstractSubscribableChannel;
import org.springframework.messaging.Message;
import org.springframework.messaging.MessageChannel;
import org.springframework.messaging.support.ChannelInterceptor;
import org.springframework.messaging.support.ErrorMessage;
import org.springframework.util.function.SingletonSupplier;

/** The global interceptor that stores what is sent to a covered binding's channel. */
final class CaptureInterceptor implements ChannelInterceptor {

    // The keys are weak, so that a channel stays captured for as long as anyone can reach it. Its entry can't be
    // removed at unbinding, because StreamBridge unbinds channels that are still in use.
    private final Map<MessageChannel, Route> targets = Collections.synchronizedMap(new WeakHashMap<>());
    private final Supplier<MessageWriter> writer;
    private final Supplier<OutputCapture> outputs;

    CaptureInterceptor(Supplier<MessageWriter> writer, Supplier<OutputCapture> outputs) {
        this.outputs = SingletonSupplier.of(outputs);
        this.writer = SingletonSupplier.of(writer);
    }

    /** From now on the channel's messages are stored, and its sends return true without reaching the broker. */
    void capture(AbstractSubscribableChannel channel, Route route) {
        if (targets.put(channel, route) != null) {
            return;
        }
        // A channel made while the context was starting has no global interceptors, and would drop everything.
        if (!channel.getInterceptors().contains(this)) {
            channel.addInterceptor(this);
        }
        route.finisher().firstStep().ifPresent(step -> channel.addInterceptor(0, new FirstStep(route, step)));
        channel.subscribe(message -> {});
    }

    /**
     * Throws if Spring Cloud Stream has bound a covered channel in a way that bypassed capture, since its messages
     * would otherwise go straight to the broker.
     */
    @Override
    public Message<?> preSend(Message<?> message, MessageChannel channel) {
        if (channel instanceof AbstractSubscribableChannel output
                && !targets.containsKey(output)
                && outputs.get().shouldBeCaptured(output)) {
            throw new CaptureException(
                    "binding " + LogFormatUtils.formatValue(output.getComponentName(), -1, true),
                    new OutboxConfigurationException(
                            "It is bound without the outbox, and would be sent whether or not the transaction commits.",
                            "Use a version of Spring Cloud Stream that the outbox supports, or list the binding in scs-outbox.bindings.exclusions."));
        }
        return message;
    }

    // Not preSend: Spring Cloud Stream appends its partitioning interceptor after the global ones.
    @Override
    public void postSend(Message<?> message, MessageChannel channel, boolean sent) {
        Route route = channel instanceof AbstractSubscribableChannel ? targets.get(channel) : null;
        if (route == null || !sent) {
            return;
        }
        try {
            if (message instanceof ErrorMessage) {
                sendDirectly(route, message);
            } else {
                writer.get().write(route, route.finisher(), message);
            }
        } catch (RuntimeException e) {
            throw new CaptureException(route.binding(), e);
        }
    }

    /** Sends an error message straight to the broker, since it must be reported even if the transaction rolls back. */
    private static void sendDirectly(Route route, Message<?> error) {
        Message<?> prepared = route.finisher().prepare(error);
        OutboxMessage message = new OutboxMessage(
                UUID.randomUUID(),
                route.binding().name(),
                route.destination(prepared),
                Instant.now(),
                prepared.getHeaders(),
                prepared.getPayload());
        Delivery delivery = Delivery.direct(message, route);
        route.sender().send(List.of(delivery), () -> true);
        SendFailure failure = delivery.failure();
        if (failure != null) {
            throw failure;
        }
    }

    private record FirstStep(Route route, UnaryOperator<Message<?>> step) implements ChannelInterceptor {

        @Override
        public Message<?> preSend(Message<?> message, MessageChannel channel) {
            try {
                return step.apply(message);
            } catch (RuntimeException e) {
                throw new CaptureException(route.binding(), e);
            }
        }
    }
}
