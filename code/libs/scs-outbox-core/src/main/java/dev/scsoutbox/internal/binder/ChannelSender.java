package dev.scsoutbox.internal.binder;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.store.Hold.Reason;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.integration.support.MessageBuilder;
import org.springframework.messaging.Message;
import org.springframework.messaging.MessageChannel;
import org.springframework.util.Assert;

/** Sends one message at a time through a binder whose send returns only after the broker's acknowledgement. */
record ChannelSender(PrivateChannels channels) implements Sender {

    @Override
    public boolean pipelines() {
        return false;
    }

    @Override
    public void send(List<Delivery> deliveries, BooleanSupplier permitted) {
        for (Delivery delivery : deliveries) {
            MessageChannel channel = channels.get(delivery.destination()).channel();
            if (!permitted.getAsBoolean()) {
                return;
            }
            try {
                Assert.state(channel.send(outgoing(delivery)), "The binder did not take the message");
            } catch (RuntimeException e) {
                // With an unknown binder, only a failed connection or a timeout can be told from a refusal.
                Throwable root = NestedExceptionUtils.getMostSpecificCause(e);
                boolean outage = root instanceof IOException || root instanceof TimeoutException;
                throw SendFailure.of(outage ? Reason.UNREACHABLE : Reason.REFUSED, "The binder's send failed", e);
            }
            delivery.acknowledge();
        }
    }

    @Override
    public void disconnect() {
        channels.closeAll();
    }

    private static Message<Object> outgoing(Delivery delivery) {
        OutboxMessage message = delivery.message();
        return MessageBuilder.withPayload(message.getPayload())
                .copyHeaders(message.getHeaders())
                .copyHeaders(delivery.traceHeaders())
                .setHeader(OutboxMessage.ID_HEADER, delivery.id())
                .setHeader(OutboxMessage.DESTINATION_HEADER, delivery.destination())
                .build();
    }
}
