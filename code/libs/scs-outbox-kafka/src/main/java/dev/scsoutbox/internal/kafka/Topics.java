package dev.scsoutbox.internal.kafka;

import dev.scsoutbox.internal.binder.Delivery;
import dev.scsoutbox.internal.binder.PrivateChannel;
import dev.scsoutbox.internal.binder.Route;
import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.store.Hold;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;
import org.springframework.cloud.stream.binder.kafka.properties.KafkaBinderConfigurationProperties;

/**
 * Makes sure that a topic exists before a producer uses it. Otherwise the producer's first metadata request would make
 * the broker create the topic, with the broker's default settings.
 */
final class Topics {

    private final KafkaBinding binding;
    private final Observers observers;
    private final ClusterView cluster;
    private final TopicCreator creator;
    private final Set<String> provisioned = ConcurrentHashMap.newKeySet();

    Topics(KafkaBinding binding, Observers observers, ClusterView cluster, TopicCreator creator) {
        this.binding = binding;
        this.observers = observers;
        this.cluster = cluster;
        this.creator = creator;
    }

    /** Creates or checks a topic as the binder would, and returns the partition count that the binder would then use. */
    int provision(String topic) {
        KafkaBinderConfigurationProperties binder = binding.binderProperties();
        int wanted = binding.output().properties().getPartitionCount();
        TopicState state = cluster.recent(topic);
        boolean tooSmall = state.partitions().size() < wanted;
        if (binder.isAutoCreateTopics() && (tooSmall || binder.isAutoAddPartitions() || binder.isAutoAlterTopics())) {
            creator.provision(binding, topic);
            state = ready(topic, wanted);
        } else if (!state.exists() && !cluster.createsTopics()) {
            throw missing();
        } else if (tooSmall) {
            // Bind once. The binder's metadata request makes the broker create the topic, or the binder throws and says
            // what is wrong.
            PrivateChannel.open(binding.output(), topic).close();
            observers.channels().close(topic);
            state = ready(topic, wanted);
        }
        if (observers.needsHandler()) {
            observers.channels().get(topic);
        }
        provisioned.add(topic);
        return Math.max(wanted, state.partitions().size());
    }

    /** Zero if the topic is gone. */
    int partitionCount(String topic) {
        return cluster.recent(topic).partitions().size();
    }

    /**
     * Provisions the topics for messages of one destination. Consecutive messages of one binding are handled once,
     * except for those that were rerouted or whose binding this instance lacks.
     */
    static void prepare(List<Delivery> deliveries) {
        Route prepared = null;
        for (Delivery delivery : deliveries) {
            boolean usual = !delivery.isRerouted() && delivery.provisions();
            if (!usual || !delivery.route().equals(prepared)) {
                KafkaRoute.of(delivery).topics().prepare(delivery);
                prepared = usual ? delivery.route() : null;
            }
        }
    }

    private void prepare(Delivery delivery) {
        // As for a direct send, only the broker creates the topic of a template's record.
        if (OutboxKafkaTemplate.NAME.equals(delivery.binding())) {
            return;
        }
        String own = bound(delivery);
        if (own == null) {
            if (!cluster.get(delivery.destination()).exists()) {
                delivery.fail(delivery.lacksBinding());
            }
        } else if (!provisioned.contains(own) || !cluster.get(own).exists()) {
            provision(own);
        }
    }

    /**
     * Returns the topic that is provisioned for a message, if any. The binder provisions a binding's own topic, and
     * never one that a header names.
     */
    @Nullable
    String bound(Delivery delivery) {
        if (!delivery.provisions() || OutboxKafkaTemplate.NAME.equals(delivery.binding())) {
            return null;
        }
        String own = binding.output().destination();
        return binding.extension().isUseTopicHeader() || delivery.isRerouted() ? own : delivery.destination();
    }

    /** The state of a record's topic. A header may name one that only the broker can create, when a producer asks for it. */
    TopicState of(String topic, PooledProducer producer) {
        TopicState state = cluster.get(topic);
        if (state.exists()) {
            return state;
        }
        if (!cluster.createsTopics()) {
            throw missing();
        }
        producer.get().partitionsFor(topic);
        return ready(topic, 1);
    }

    private TopicState ready(String topic, int partitions) {
        TopicState state = cluster.awaitReady(topic, partitions);
        if (!state.exists()) {
            throw missing();
        }
        return state;
    }

    private static SendFailure missing() {
        return SendFailure.of(
                Hold.Reason.UNREACHABLE,
                "Its topic is missing, and nothing is set to create it",
                new UnknownTopicOrPartitionException());
    }
}
