package dev.scsoutbox.internal.rabbit;

import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import dev.scsoutbox.internal.binder.OutputBinding;
import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.store.Hold;
import java.lang.reflect.Proxy;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.amqp.rabbit.connection.Connection;
import org.springframework.amqp.rabbit.connection.ConnectionFactory;
import org.springframework.amqp.rabbit.connection.CorrelationData;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.cloud.stream.provisioning.ProducerDestination;
import org.springframework.core.retry.RetryPolicy;
import org.springframework.core.retry.RetryTemplate;
import org.springframework.integration.amqp.outbound.AmqpOutboundEndpoint;
import org.springframework.messaging.Message;

/**
 * Has the binder make a binding's handler without binding it, so that nothing is declared and the broker isn't contacted. No public
 * API does that, hence the {@link RabbitHooks}.
 */
final class OfflineHandlers {

    private static final ThreadLocal<RabbitRecords.@Nullable Publication> PUBLISHED = new ThreadLocal<>();

    private static final Channel CHANNEL = stub(Channel.class, (name, arguments) -> {
        if (name.equals("basicPublish")) {
            PUBLISHED.set(new RabbitRecords.Publication(
                    (String) arguments[0],
                    (String) arguments[1],
                    (AMQP.BasicProperties) arguments[arguments.length - 2],
                    (byte[]) arguments[arguments.length - 1]));
        }
        return null;
    });

    private static final Connection CONNECTION =
            stub(Connection.class, (name, arguments) -> name.equals("createChannel") ? CHANNEL : null);
    private static final ConnectionFactory FACTORY =
            stub(ConnectionFactory.class, (name, arguments) -> name.equals("createConnection") ? CONNECTION : null);

    private OfflineHandlers() {}

    /**
     * Creates a handler, with the application's customizers applied. It sends through the binder's real connection
     * factory.
     */
    static AmqpOutboundEndpoint create(OutputBinding binding, String exchange) {
        ProducerDestination destination = new ProducerDestination() {
            @Override
            public String getName() {
                return exchange;
            }

            @Override
            public String getNameForPartition(int partition) {
                return exchange;
            }
        };
        Object binder = binding.binder();

        var handler = (AmqpOutboundEndpoint)
                requireNonNull(RabbitHooks.CREATE_HANDLER.call(binder, destination, binding.properties(), null));
        RabbitHooks.CUSTOMIZE_HANDLER.call(binder, handler, exchange);
        handler.setLoggingEnabled(false);
        handler.afterPropertiesSet();
        RabbitTemplate template = requireNonNull(handler.getRabbitTemplate());
        template.setRetryTemplate(new RetryTemplate(RetryPolicy.withMaxRetries(0)));
        // The template's own observation would start a separate trace.
        template.setObservationEnabled(false);
        return handler;
    }

    /** Returns a function that runs the handler, with its mapper and post-processors, up to the point where it would publish. */
    static Function<Message<?>, RabbitRecords.Publication> recording(OutputBinding binding, String exchange) {
        AmqpOutboundEndpoint handler = create(binding, exchange);
        RabbitTemplate template = requireNonNull(handler.getRabbitTemplate());
        template.setConnectionFactory(FACTORY);
        template.setUsePublisherConnection(false);
        template.setMandatory(false);
        return message -> {
            try {
                handler.handleMessage(message);
                return requireNonNull(PUBLISHED.get());
            } catch (RuntimeException e) {
                throw SendFailure.of(Hold.Reason.REFUSED, "Its AMQP message can't be built", e);
            } finally {
                PUBLISHED.remove();
            }
        };
    }

    /** What lets a bound handler report a message's confirm on the binding's channels. */
    static @Nullable CorrelationData correlationOf(AmqpOutboundEndpoint handler, Message<?> message) {
        return (CorrelationData) RabbitHooks.CORRELATION.call(handler, message);
    }

    /** An object whose methods do nothing but what {@code answers} does. */
    private static <T> T stub(Class<T> type, BiFunction<String, Object[], @Nullable Object> answers) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> switch (method.getName()) {
                    case "hashCode" -> System.identityHashCode(proxy);
                    case "equals" -> System.identityHashCode(proxy) == System.identityHashCode(arguments[0]);
                    case "toString" -> "The outbox's " + type.getSimpleName();
                    default ->
                        method.getReturnType() == boolean.class
                                ? (Object) false
                                : answers.apply(method.getName(), arguments);
                }));
    }
}
