package dev.scsoutbox.internal.binder;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.store.Hold.Reason;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.messaging.MessageChannel;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.util.Assert;

/** Sends one message at a time through a binder whose send returns only after the broker's acknowledgement. */
public class ChannelSender implements Sender {

    private final OutputBinding binding;
    private final Map<String, PrivateChannel> channels = new ConcurrentHashMap<>();

    public ChannelSender(OutputBinding binding) {
        this.binding = binding;
    }

    @Override
    public boolean pipelines() {
        return false;
    }

    @Override
    public void send(List<Delivery> deliveries, BooleanSupplier permitted) {
        for (Delivery delivery : deliveries) {
            OutboxMessage message = delivery.message();
            MessageChannel channel = channel(destinationToBind(message)).channel();
            if (!permitted.getAsBoolean()) {
                return;
            }
            try {
                Assert.state(channel.send(outgoing(delivery).build()), "The binder did not take the message");
            } catch (RuntimeException e) {
                throw failure(e);
            }
            delivery.acknowledge();
        }
    }

    /** Returns the channel to a destination, and binds it if this is its first use. */
    public PrivateChannel channel(String destination) {
        PrivateChannel channel = channels.get(destination);
        if (channel != null) {
            return channel;
        }
        // Not computeIfAbsent: a bind can take minutes, and disconnect must not wait for it.
        synchronized (this) {
            channel = channels.get(destination);
            if (channel == null) {
                channel = open(destination);
                configure(channel);
                channels.put(destination, channel);
            }
            return channel;
        }
    }

    @Override
    public void disconnect() {
        List.copyOf(channels.keySet()).forEach(this::unbind);
    }

    /** The next send to the destination binds it, and so provisions it, again. */
    protected void unbind(String destination) {
        PrivateChannel channel = channels.remove(destination);
        if (channel != null) {
            channel.close();
        }
    }

    protected PrivateChannel open(String destination) {
        return PrivateChannel.open(binding, destination);
    }

    protected String destinationToBind(OutboxMessage message) {
        return message.getDestination();
    }

    /** Adjusts a channel that has just been bound. */
    protected void configure(PrivateChannel channel) {}

    protected MessageBuilder<Object> outgoing(Delivery delivery) {
        OutboxMessage message = delivery.message();
        return MessageBuilder.withPayload(message.getPayload())
                .copyHeaders(message.getHeaders())
                .copyHeaders(delivery.traceHeaders())
                .setHeader(OutboxMessage.ID_HEADER, message.getId().toString())
                .setHeader(OutboxMessage.DESTINATION_HEADER, message.getDestination());
    }

    /** With an unknown binder, only a failed connection or a timeout can be told from a refusal. */
    protected SendFailure failure(RuntimeException error) {
        Throwable root = NestedExceptionUtils.getMostSpecificCause(error);
        boolean outage = root instanceof IOException || root instanceof TimeoutException;
        return SendFailure.of(outage ? Reason.UNREACHABLE : Reason.REFUSED, "The binder's send failed", error);
    }
}
