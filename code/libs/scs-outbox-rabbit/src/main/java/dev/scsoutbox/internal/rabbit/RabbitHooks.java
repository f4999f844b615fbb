package dev.scsoutbox.internal.rabbit;

import com.rabbitmq.client.Channel;
import dev.scsoutbox.internal.hooks.Hook;
import dev.scsoutbox.internal.hooks.Hooks;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.amqp.rabbit.connection.Connection;
import org.springframework.amqp.rabbit.connection.ConnectionFactory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.cloud.stream.binder.ExtendedProducerProperties;
import org.springframework.cloud.stream.binder.rabbit.RabbitMessageChannelBinder;
import org.springframework.cloud.stream.provisioning.ProducerDestination;
import org.springframework.integration.amqp.outbound.AmqpOutboundEndpoint;
import org.springframework.messaging.Message;
import org.springframework.messaging.MessageChannel;
import org.springframework.messaging.MessageHandler;

/** What the outbox needs of the RabbitMQ binder's internals. */
final class RabbitHooks implements RuntimeHintsRegistrar {

    static final Hooks ALL = new Hooks();

    static final Hook CREATE_HANDLER = ALL.method(
            RabbitMessageChannelBinder.class,
            "createProducerMessageHandler",
            ProducerDestination.class,
            ExtendedProducerProperties.class,
            MessageChannel.class);
    static final Hook CUSTOMIZE_HANDLER = ALL.method(
            RabbitMessageChannelBinder.class, "customizeProducerMessageHandler", MessageHandler.class, String.class);
    static final Hook CORRELATION = ALL.method(AmqpOutboundEndpoint.class, "generateCorrelationData", Message.class);

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
        ALL.register(hints);
        Stream.of(Channel.class, Connection.class, ConnectionFactory.class).forEach(hints.proxies()::registerJdkProxy);
    }
}
