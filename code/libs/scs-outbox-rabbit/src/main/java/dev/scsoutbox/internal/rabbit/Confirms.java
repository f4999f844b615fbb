package dev.scsoutbox.internal.rabbit;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ConfirmListener;
import com.rabbitmq.client.ReturnListener;
import com.rabbitmq.client.ShutdownListener;
import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.internal.binder.Delivery;
import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.store.Hold;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.springframework.amqp.rabbit.connection.ChannelProxy;
import org.springframework.amqp.rabbit.connection.ConnectionFactory;
import org.springframework.amqp.rabbit.connection.RabbitUtils;

/**
 * Matches one channel's confirms and returns with the deliveries in flight on it. It listens to the real channel and
 * not to Spring's proxy. The proxy silently replaces a closed channel, and messages sent on the replacement must not
 * count as confirmed.
 */
final class Confirms implements AutoCloseable {

    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private final Channel lent;
    private final Channel channel;
    private final ConfirmListener confirmListener;
    private final ReturnListener returnListener;
    private final ShutdownListener shutdownListener = this::end;
    private final ShutdownListener closeLogger;
    private final NavigableMap<Long, Delivery> unconfirmed = new TreeMap<>();
    private final Set<String> returned = new HashSet<>();
    private final Set<String> mayBeDropped = new HashSet<>();
    private @Nullable RuntimeException failure;
    private boolean ended;
    private boolean spoilt;

    Confirms(Channel lent, ConnectionFactory factory) throws IOException {
        this.lent = lent;
        lent.confirmSelect();
        this.channel = lent instanceof ChannelProxy proxy ? requireNonNull(proxy.getTargetChannel()) : lent;
        this.confirmListener = channel.addConfirmListener(
                (tag, upTo) -> settle(tag, upTo, true), (tag, upTo) -> settle(tag, upTo, false));
        // A return comes before the confirm of the same message.
        this.returnListener = channel.addReturnListener(message -> {
            onReturn(String.valueOf(message.getProperties().getHeaders().get(OutboxMessage.ID_HEADER)));
        });
        channel.addShutdownListener(shutdownListener);
        // The factory would log why the broker closed the channel, which can quote a message's property.
        this.closeLogger =
                requireNonNullElse(factory.getPublisherConnectionFactory(), factory) instanceof ShutdownListener own
                        ? own
                        : signal -> {};
        channel.removeShutdownListener(closeLogger);
    }

    /** Publishes a message, whose confirm will acknowledge the delivery. */
    void expect(Delivery delivery, boolean dropsUnroutable, Runnable publish) {
        long tag = channel.getNextPublishSeqNo();
        synchronized (this) {
            unconfirmed.put(tag, delivery);
            if (dropsUnroutable) {
                mayBeDropped.add(delivery.id());
            }
        }
        try {
            publish.run();
        } catch (RuntimeException e) {
            synchronized (this) {
                unconfirmed.remove(tag);
                // The client may have used up a sequence number for a message that the broker never saw. Later confirms
                // would then not match, so the channel must not be reused.
                spoilt = true;
            }
            throw e;
        }
    }

    /** Waits until nothing is in flight. Throws if the broker refused, returned or failed to confirm any message. */
    synchronized void await() throws InterruptedException {
        long deadline = System.nanoTime() + TIMEOUT.toNanos();
        while (!unconfirmed.isEmpty() && !ended) {
            long left = deadline - System.nanoTime();
            if (left <= 0) {
                end(SendFailure.of(
                        Hold.Reason.UNREACHABLE,
                        new TimeoutException("No confirm came in " + TIMEOUT.toSeconds() + " seconds")));
            }
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
        if (failure != null) {
            throw failure;
        }
    }

    void abandon() {
        end(SendFailure.of(Hold.Reason.UNREACHABLE, new CancellationException("The relay has stopped")));
    }

    @Override
    public synchronized void close() {
        ended = true;
        channel.removeConfirmListener(confirmListener);
        channel.removeReturnListener(returnListener);
        channel.removeShutdownListener(shutdownListener);
        if (spoilt || !unconfirmed.isEmpty()) {
            RabbitUtils.setPhysicalCloseRequired(lent, true);
        } else if (channel.isOpen()) {
            channel.addShutdownListener(closeLogger);
        }
    }

    private synchronized void onReturn(String id) {
        if (!mayBeDropped.contains(id)) {
            returned.add(id);
        }
    }

    private synchronized void settle(long tag, boolean upTo, boolean accepted) {
        Map<Long, Delivery> settled = unconfirmed.subMap(upTo ? 0 : tag, true, tag, true);
        for (Delivery delivery : settled.values()) {
            if (!accepted) {
                failure = SendFailure.pushedBack(
                        "RabbitMQ did not accept it. One of its queues may be full or unavailable.");
            } else if (!returned.isEmpty() && returned.remove(delivery.id())) {
                failure = SendFailure.unroutable(
                        "It reached no queue. Set the binding's producer.required-groups, or list the destination in "
                                + "scs-outbox.rabbit.drop-unroutable if having no subscriber is normal.");
            } else if (!ended) {
                delivery.acknowledge();
            }
        }
        settled.clear();
        if (unconfirmed.isEmpty()) {
            notifyAll();
        }
    }

    private synchronized void end(RuntimeException cause) {
        failure = cause;
        ended = true;
        notifyAll();
    }
}
