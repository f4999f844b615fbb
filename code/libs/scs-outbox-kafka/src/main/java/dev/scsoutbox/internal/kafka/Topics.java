package dev.scsoutbox.internal.kafka;

import dev.scsoutbox.internal.binder.Delivery;
import dev.scsoutbox.internal.binder.PrivateChannel;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** Makes sure of a topic before a producer names it. A producer's first question would have the broker create it, with defaults. */
final class Topics {

    /** A page's messages are tried one by one after a failure, and must not each ask the cluster. */
    private static final Duration RECHECK = Duration.ofMillis(500);

    private final KafkaBinding binding;
    private final Observers observers;
    private final Set<String> provisioned = ConcurrentHashMap.newKeySet();
    private final Set<String> found = ConcurrentHashMap.newKeySet();
    private final Map<String, Long> missingAt = new ConcurrentHashMap<>();

    Topics(KafkaBinding binding, Observers observers) {
        this.binding = binding;
        this.observers = observers;
    }

    /** Lets the binder create or check a topic, and returns the partition count that it then uses. */
    int provision(String topic) {
        if (observers.needsHandler() && !provisioned.contains(topic)) {
            int count = observers.channels().get(topic).partitionCount();
            provisioned.add(topic);
            return count;
        }
        binding.bootstrapServers().requireReachable();
        try (PrivateChannel channel = PrivateChannel.open(binding.output(), topic)) {
            provisioned.add(topic);
            return channel.partitionCount();
        } finally {
            // Closing a binding takes its error channel away.
            observers.channels().close(topic);
        }
    }

    void prepare(Delivery delivery) {
        String own = bound(delivery);
        if (own != null && !provisioned.contains(own)) {
            provision(own);
        } else if (own == null && !exists(delivery.destination())) {
            throw delivery.lacksBinding();
        }
    }

    /** The topic that is provisioned for a message, if any. The binder provisions a binding's own, and never one that a header names. */
    @Nullable
    String bound(Delivery delivery) {
        if (!delivery.provisions()) {
            return null;
        }
        String own = binding.output().destination();
        return binding.extension().isUseTopicHeader() || delivery.isRerouted() ? own : delivery.destination();
    }

    /** After an outage the topic may be gone. */
    void forget(Delivery delivery) {
        found.remove(delivery.destination());
        String own = bound(delivery);
        if (own != null && provisioned.remove(own)) {
            observers.channels().close(own);
        }
    }

    private boolean exists(String topic) {
        Long lastMissing = missingAt.get(topic);
        if (!found.contains(topic) && (lastMissing == null || System.nanoTime() - lastMissing > RECHECK.toNanos())) {
            if (ask(topic)) {
                found.add(topic);
                missingAt.remove(topic);
            } else {
                missingAt.put(topic, System.nanoTime());
            }
        }
        return found.contains(topic);
    }

    private boolean ask(String topic) {
        binding.bootstrapServers().requireReachable();
        try (Admin admin = Admin.create(binding.producerConfig())) {
            admin.describeTopics(List.of(topic))
                    .allTopicNames()
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
            return true;
        } catch (CompletionException e) {
            if (e.getCause() instanceof UnknownTopicOrPartitionException) {
                return false;
            }
            throw e;
        }
    }
}
