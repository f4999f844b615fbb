package dev.scsoutbox.internal.rabbit;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.internal.binder.ChannelSender;
import dev.scsoutbox.internal.binder.Delivery;
import dev.scsoutbox.internal.binder.OutputBinding;
import dev.scsoutbox.internal.binder.PrivateChannel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.amqp.rabbit.connection.PublisherCallbackChannel;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.amqp.support.AmqpHeaders;
import org.springframework.core.retry.RetryPolicy;
import org.springframework.core.retry.RetryTemplate;
import org.springframework.integration.amqp.outbound.AmqpOutboundEndpoint;
import org.springframework.messaging.Message;
import org.springframework.messaging.MessageChannel;

/**
 * Sends through the binder's own handler, on one channel that is put in confirm mode, so the connection factory needs
 * no setting. RabbitMQ may refuse or return a message and accept the next, so each group has only one in flight: the
 * messages go in waves, each with the next of every group.
 */
final class ConfirmingSender extends ChannelSender {

    private static final ThreadLocal<@Nullable Delivery> SENDING = new ThreadLocal<>();

    private final OutputBinding binding;
    private final String prefix;
    private final Expressions expressions;
    private final boolean dropsUnroutable;
    private final Set<Confirms> inFlight = ConcurrentHashMap.newKeySet();

    ConfirmingSender(OutputBinding binding, String prefix, Expressions expressions, boolean dropsUnroutable) {
        super(binding);
        this.binding = binding;
        this.prefix = prefix;
        this.expressions = expressions;
        this.dropsUnroutable = dropsUnroutable;
    }

    @Override
    public boolean pipelines() {
        return true;
    }

    @Override
    public void send(List<Delivery> deliveries, BooleanSupplier permitted) {
        String destination = destinationToBind(deliveries.get(0).message());
        PrivateChannel bound = channel(destination);
        RabbitTemplate template = templateOf(bound);
        try {
            template.invoke(pinned -> pinned.execute(channel -> {
                Confirms confirms = new Confirms(channel, template.getConnectionFactory(), dropsUnroutable);
                inFlight.add(confirms);
                try (confirms) {
                    sendInWaves(deliveries, permitted, bound.channel(), confirms);
                } finally {
                    inFlight.remove(confirms);
                }
                return true;
            }));
        } catch (RuntimeException e) {
            if (RabbitFailures.isMissingExchange(e)) {
                unbind(destination);
            }
            throw RabbitFailures.classify(e);
        }
    }

    @Override
    public void disconnect() {
        inFlight.forEach(Confirms::abandon);
        super.disconnect();
    }

    /** A stored destination is the exchange, whereas the binder adds the prefix itself. The original's lacks it. */
    @Override
    protected String destinationToBind(OutboxMessage message) {
        String stored = message.getDestination();
        return stored.startsWith(prefix) && !stored.equals(binding.destination())
                ? stored.substring(prefix.length())
                : stored;
    }

    @Override
    protected void configure(PrivateChannel channel) {
        AmqpOutboundEndpoint handler = (AmqpOutboundEndpoint) channel.handler();
        handler.setLoggingEnabled(false);
        handler.setErrorMessageStrategy(RabbitFailures::discreetly);
        RabbitTemplate template = templateOf(channel);
        template.setRetryTemplate(new RetryTemplate(RetryPolicy.withMaxRetries(0)));
        // It would start a trace of its own.
        template.setObservationEnabled(false);
        // The template asks for returns only if it has a callback, and then marks each message as its own.
        template.setMandatory(true);
        if (!binding.handlesErrors()) {
            template.setReturnsCallback(returned -> {});
        }
        boolean springHearsReturns = template.getConnectionFactory().isPublisherReturns()
                || template.getConnectionFactory().isPublisherConfirms();
        // After the header mapper, whose patterns could drop the id by which a return is recognized.
        template.addBeforePublishPostProcessors(message -> {
            Map<String, @Nullable Object> headers =
                    message.getMessageProperties().getHeaders();
            Delivery delivery = requireNonNull(SENDING.get());
            headers.put(OutboxMessage.ID_HEADER, delivery.message().getId().toString());
            headers.put(OutboxMessage.DESTINATION_HEADER, delivery.message().getDestination());
            headers.putAll(delivery.traceHeaders());
            if (!springHearsReturns) {
                headers.remove(PublisherCallbackChannel.RETURN_LISTENER_CORRELATION_KEY);
            }
            return message;
        });
    }

    private void sendInWaves(
            List<Delivery> deliveries, BooleanSupplier permitted, MessageChannel handler, Confirms confirms)
            throws InterruptedException {
        for (List<Delivery> wave : waves(deliveries)) {
            try {
                for (Delivery delivery : wave) {
                    if (!permitted.getAsBoolean()) {
                        return;
                    }
                    Message<?> message = expressions.applyIfMissing(outgoing(delivery)
                            .setHeaderIfAbsent(
                                    AmqpHeaders.MESSAGE_ID,
                                    delivery.message().getId().toString())
                            .build());
                    SENDING.set(delivery);
                    confirms.expect(delivery, () -> handler.send(message));
                }
            } finally {
                SENDING.remove();
                confirms.await();
            }
        }
    }

    private static List<List<Delivery>> waves(List<Delivery> deliveries) {
        List<List<Delivery>> waves = new ArrayList<>();
        Map<Object, Integer> lengths = new HashMap<>();
        for (Delivery delivery : deliveries) {
            int length = lengths.merge(delivery.group(), 1, Integer::sum);
            if (length > waves.size()) {
                waves.add(new ArrayList<>());
            }
            waves.get(length - 1).add(delivery);
        }
        return waves;
    }

    private static RabbitTemplate templateOf(PrivateChannel channel) {
        return requireNonNull(((AmqpOutboundEndpoint) channel.handler()).getRabbitTemplate());
    }
}
