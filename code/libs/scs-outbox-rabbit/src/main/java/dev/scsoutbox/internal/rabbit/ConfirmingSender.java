package dev.scsoutbox.internal.rabbit;

import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import dev.scsoutbox.internal.binder.Delivery;
import dev.scsoutbox.internal.binder.OutputBinding;
import dev.scsoutbox.internal.binder.PrivateChannel;
import dev.scsoutbox.internal.binder.PrivateChannels;
import dev.scsoutbox.internal.binder.Sender;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.amqp.core.Message;
import org.springframework.amqp.core.MessageProperties;
import org.springframework.amqp.rabbit.connection.CorrelationData;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.amqp.rabbit.support.DefaultMessagePropertiesConverter;
import org.springframework.core.retry.RetryPolicy;
import org.springframework.core.retry.RetryTemplate;
import org.springframework.expression.common.LiteralExpression;
import org.springframework.integration.amqp.outbound.AmqpOutboundEndpoint;
import org.springframework.util.function.SingletonSupplier;

/**
 * Publishes finished records on one channel, which it puts in confirm mode itself, so the connection factory needs no
 * setting. RabbitMQ may refuse or return a message and accept the next, so each group has only one message in flight.
 * The messages therefore go in waves, and each wave has the next message of every group.
 */
final class ConfirmingSender implements Sender {

    private final OutputBinding binding;
    private final String prefix;
    private final List<String> dropUnroutable;
    private final PrivateChannels channels;

    /** A handler that was never bound, for sending to an exchange that this instance must not declare. */
    private final Supplier<AmqpOutboundEndpoint> unbound;

    private final Set<Confirms> inFlight = ConcurrentHashMap.newKeySet();

    ConfirmingSender(OutputBinding binding, String prefix, List<String> dropUnroutable) {
        this.binding = binding;
        this.prefix = prefix;
        this.dropUnroutable = dropUnroutable;
        this.channels = new PrivateChannels(destination -> {
            PrivateChannel channel = PrivateChannel.open(binding, destination);
            forShipping((AmqpOutboundEndpoint) channel.handler());
            return channel;
        });
        this.unbound = SingletonSupplier.of(
                () -> forShipping(OfflineHandlers.create(binding, prefix + binding.destination())));
    }

    PrivateChannels channels() {
        return channels;
    }

    /**
     * Returns the exchange for a stored destination. The two are the same, except that rows of InditexTech's scs-outbox
     * lack the binding's prefix.
     */
    String exchangeOf(String stored) {
        return prefix + withoutPrefix(stored);
    }

    @Override
    public boolean pipelines() {
        return true;
    }

    @Override
    public void send(List<Delivery> deliveries, BooleanSupplier permitted) {
        Delivery first = deliveries.get(0);
        boolean provisions = deliveries.stream().anyMatch(Delivery::provisions);
        String destination = first.isRerouted() ? binding.destination() : withoutPrefix(first.destination());
        AmqpOutboundEndpoint handler =
                provisions ? (AmqpOutboundEndpoint) channels.get(destination).handler() : unbound.get();
        RabbitTemplate template = requireNonNull(handler.getRabbitTemplate());
        try {
            template.invoke(pinned -> pinned.execute(channel -> {
                Confirms confirms = new Confirms(channel, template.getConnectionFactory());
                inFlight.add(confirms);
                try (confirms) {
                    sendInWaves(deliveries, permitted, delivery -> publication(delivery, handler, channel), confirms);
                } finally {
                    inFlight.remove(confirms);
                }
                return true;
            }));
        } catch (RuntimeException e) {
            if (RabbitFailures.isMissingExchange(e)) {
                if (!provisions) {
                    throw first.lacksBinding();
                }
                channels.close(destination);
            }
            throw RabbitFailures.classify(e);
        }
    }

    @Override
    public void disconnect() {
        inFlight.forEach(Confirms::abandon);
        channels.closeAll();
    }

    /** Removes the binding's prefix, because the binder adds it again when it binds. */
    private String withoutPrefix(String stored) {
        return stored.startsWith(prefix) && !stored.equals(binding.destination())
                ? stored.substring(prefix.length())
                : stored;
    }

    /**
     * Sets up a handler to send finished records unchanged, and still report to the binding's channels. Everything that
     * changes a message has already run, when the record was built.
     */
    private AmqpOutboundEndpoint forShipping(AmqpOutboundEndpoint handler) {
        handler.setErrorMessageStrategy(RabbitFailures::discreetly);
        RabbitTemplate template = requireNonNull(handler.getRabbitTemplate());
        template.setRetryTemplate(new RetryTemplate(RetryPolicy.withMaxRetries(0)));
        // The template's own observation would start a separate trace.
        template.setObservationEnabled(false);
        template.setBeforePublishPostProcessors();
        template.setUserIdExpression(new LiteralExpression(""));
        if (!binding.handlesErrors()) {
            template.setReturnsCallback(returned -> {});
        }
        boolean springHearsReturns = template.getConnectionFactory().isPublisherReturns()
                || template.getConnectionFactory().isPublisherConfirms();
        template.setMessagePropertiesConverter(new DefaultMessagePropertiesConverter() {
            @Override
            public AMQP.BasicProperties fromMessageProperties(MessageProperties source, String charset) {
                AMQP.BasicProperties stored = ((Finished) source).properties;
                if (!springHearsReturns) {
                    return stored;
                }
                // Keep the headers that the template has added to recognize a returned message.
                Map<String, @Nullable Object> headers = new HashMap<>(stored.getHeaders());
                headers.putAll(source.getHeaders());
                return stored.builder().headers(headers).build();
            }
        });
        return handler;
    }

    private Runnable publication(Delivery delivery, AmqpOutboundEndpoint handler, Channel channel) {
        RabbitRecords.Publication publication = RabbitRecords.complete(delivery);
        CorrelationData correlation =
                binding.handlesErrors() ? OfflineHandlers.correlationOf(handler, delivery.message()) : null;
        return () -> requireNonNull(handler.getRabbitTemplate())
                .doSend(
                        channel,
                        publication.exchange(),
                        publication.routingKey(),
                        new Message(publication.body(), new Finished(publication.properties())),
                        true,
                        correlation);
    }

    private void sendInWaves(
            List<Delivery> deliveries,
            BooleanSupplier permitted,
            Function<Delivery, Runnable> publications,
            Confirms confirms)
            throws InterruptedException {
        for (List<Delivery> wave : waves(deliveries)) {
            try {
                for (Delivery delivery : wave) {
                    if (!permitted.getAsBoolean()) {
                        return;
                    }
                    confirms.expect(
                            delivery,
                            RabbitRecords.dropsUnroutable(delivery.record())
                                    || dropUnroutable.contains(delivery.destination())
                                    || dropUnroutable.contains(withoutPrefix(delivery.destination())),
                            publications.apply(delivery));
                }
            } finally {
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

    /** Carries finished AMQP properties through the template, which accepts only {@code MessageProperties}. */
    private static final class Finished extends MessageProperties {

        private final transient AMQP.BasicProperties properties;

        Finished(AMQP.BasicProperties properties) {
            this.properties = properties;
        }
    }
}
