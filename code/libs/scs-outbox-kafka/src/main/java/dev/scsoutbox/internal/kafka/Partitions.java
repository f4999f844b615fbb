package dev.scsoutbox.internal.kafka;

import dev.scsoutbox.internal.binder.Delivery;
import dev.scsoutbox.internal.binder.SendFailure;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Gives each record of one send a partition that exists, that takes writes, and that is the same on every attempt. */
final class Partitions {
    /**
     * This many consecutive positions share a partition if they have no key. That fills batches, as the client's sticky
     * partitioning would.
     */
    private static final int BLOCK = 64;

    private final ClusterView cluster;
    private final String topic;
    private final Set<Integer> used = ConcurrentHashMap.newKeySet();
    private TopicState state;

    Partitions(ClusterView cluster, String topic, TopicState state) {
        this.cluster = cluster;
        this.topic = topic;
        this.state = state;
    }

    /**
     * Chooses a partition by Kafka's hash of the key, or by the position if there is no key. If the client chose, a
     * retry of a keyless record could land on another partition, behind a later record.
     */
    int choose(byte @Nullable [] key, long position) {
        // Hashed, because a store's positions may advance in strides that share a factor with the partition count.
        long hash = key != null
                ? Utils.toPositive(Utils.murmur2(key))
                : (Math.floorDiv(position, BLOCK) * 0x9E3779B97F4A7C15L) >>> 32;
        return (int) (hash % state.partitions().size());
    }

    /**
     * Returns the partition to send to, and throws if it is missing or takes no writes. The client would wait for such
     * a partition, and delay all the others. For a released message, a missing partition is mapped to an existing one.
     */
    int require(int wanted, Delivery delivery) {
        int partition = wanted;
        if (wanted >= state.partitions().size()) {
            TopicState recent = cluster.recent(topic);
            state = recent.exists() ? recent : state;
        }
        if (wanted < 0 || wanted >= state.partitions().size()) {
            if (!delivery.isReleased()) {
                throw SendFailure.noSuchPartition(
                        "It names a partition that its topic, which has %d, lacks. Add partitions, or release the destination."
                                .formatted(state.partitions().size()));
            }
            partition = Math.floorMod(wanted, state.partitions().size());
        }
        String trouble = state.troubles().get(partition);
        if (trouble != null) {
            throw SendFailure.partlyUnreachable("Partition " + partition + " " + trouble);
        }
        if (!used.contains(partition)) {
            used.add(partition);
        }
        return partition;
    }

    /**
     * Returns a failure if a partition that this send has used has since gone or stopped taking writes. It never
     * blocks, and any thread may call it.
     */
    Optional<SendFailure> newTrouble() {
        TopicState now = cluster.peek(topic);
        return now == null
                ? Optional.empty()
                : used.stream()
                        .filter(partition -> partition >= now.partitions().size()
                                || now.troubles().containsKey(partition))
                        .findAny()
                        .map(partition -> SendFailure.unreachable(
                                "Partition " + partition + " " + now.troubles().getOrDefault(partition, "is gone")));
    }

    /** What a custom partitioner sees. */
    Cluster asCluster() {
        Set<Node> nodes = state.partitions().stream()
                .flatMap(partition ->
                        Stream.concat(Stream.ofNullable(partition.leader()), Stream.of(partition.replicas())))
                .collect(Collectors.toSet());
        return new Cluster(null, nodes, state.partitions(), Set.of(), Set.of());
    }
}
