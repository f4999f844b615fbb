package dev.scsoutbox.internal.rabbit;

import static java.util.Objects.requireNonNullElse;

import dev.scsoutbox.internal.binder.BinderAdapter;
import dev.scsoutbox.internal.binder.OutputBinding;
import dev.scsoutbox.internal.binder.Route;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.cloud.stream.binder.ExtendedProducerProperties;
import org.springframework.cloud.stream.binder.rabbit.RabbitMessageChannelBinder;
import org.springframework.cloud.stream.binder.rabbit.properties.RabbitProducerProperties;
import org.springframework.messaging.Message;

/** Makes the route of a binding that publishes over AMQP. RabbitMQ's stream protocol is left to the generic sender. */
record RabbitBinderAdapter(BeanFactory beans, List<String> dropUnroutable) implements BinderAdapter {

    RabbitBinderAdapter {
        RabbitHooks.ALL.verify();
    }

    @Override
    public boolean supports(OutputBinding binding) {
        return binding.binder() instanceof RabbitMessageChannelBinder
                && extensionOf(binding).getProducerType() == RabbitProducerProperties.ProducerType.AMQP;
    }

    @Override
    public Route route(OutputBinding binding) {
        RabbitProducerProperties extension = extensionOf(binding);
        Expressions expressions =
                new Expressions(extension, binding.properties().isPartitioned(), beans);
        // From here on the properties are changed, to suit the bindings that the relay opens for itself.
        expressions.replaceIn(extension);
        // Batching would keep messages waiting in memory, and a channel can't have both transactions and confirms.
        extension.setBatchingEnabled(false);
        extension.setTransacted(false);
        String prefix = requireNonNullElse(extension.getPrefix(), "");
        // A delayed exchange returns every message as unroutable, since it routes only later. So its returns are
        // ignored.
        boolean drops = extension.isDelayedExchange()
                || dropUnroutable.contains(binding.destination())
                || dropUnroutable.contains(prefix + binding.destination());
        Map<String, Function<Message<?>, RabbitRecords.Publication>> builders = new ConcurrentHashMap<>();
        ConfirmingSender sender = new ConfirmingSender(binding, prefix, dropUnroutable);
        return new RabbitRoute(
                binding,
                new RabbitFinisher(
                        prefix + binding.destination(),
                        expressions,
                        exchange ->
                                builders.computeIfAbsent(exchange, name -> OfflineHandlers.recording(binding, name)),
                        drops,
                        sender),
                sender);
    }

    private static RabbitProducerProperties extensionOf(OutputBinding binding) {
        return (RabbitProducerProperties) ((ExtendedProducerProperties<?>) binding.properties()).getExtension();
    }
}
