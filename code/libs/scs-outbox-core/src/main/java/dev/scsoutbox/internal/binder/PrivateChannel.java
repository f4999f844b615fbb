package dev.scsoutbox.internal.binder;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.internal.hooks.StreamHooks;
import dev.scsoutbox.store.Hold.Reason;
import org.springframework.cloud.stream.binder.Binder;
import org.springframework.cloud.stream.binder.Binding;
import org.springframework.cloud.stream.binder.ProducerProperties;
import org.springframework.cloud.stream.messaging.DirectWithAttributesChannel;
import org.springframework.messaging.MessageChannel;

/**
 * A channel that is really bound and that only the relay knows. It is no bean, so no interceptor, converter or meter
 * sees a message a second time.
 *
 * @param channel where to send
 * @param binding the binder's handle
 * @param partitionCount the count that the binder settled on
 */
public record PrivateChannel(MessageChannel channel, Binding<MessageChannel> binding, int partitionCount)
        implements AutoCloseable {

    /** Binds, which contacts the broker and lets the binder provision the destination. */
    @SuppressWarnings("unchecked") // A covered binding's binder takes channels, and these are its own properties.
    public static PrivateChannel open(OutputBinding output, String destination) {
        ProducerProperties properties =
                OutputBinding.copy(output.properties(), OutputBinding.extensionOf(output.properties()));
        properties.populateBindingName(output.name());
        properties.setAutoStartup(true);
        DirectWithAttributesChannel channel = new DirectWithAttributesChannel();
        // If the channel had the binding's own name, unbinding it would also stop the poller of the binding's Supplier.
        channel.setComponentName(output.name() + ".outbox");
        channel.setLoggingEnabled(false);
        var binder = (Binder<MessageChannel, ?, ProducerProperties>) output.binder();
        try {
            Binding<MessageChannel> binding = binder.bindProducer(destination, channel, properties);
            return new PrivateChannel(channel, binding, properties.getPartitionCount());
        } catch (RuntimeException e) {
            throw SendFailure.of(Reason.UNREACHABLE, e);
        }
    }

    /** The message handler that the binder made for this channel. No public API returns it. */
    public Object handler() {
        return requireNonNull(StreamHooks.HANDLER.get(binding));
    }

    @Override
    public void close() {
        binding.unbind();
    }
}
