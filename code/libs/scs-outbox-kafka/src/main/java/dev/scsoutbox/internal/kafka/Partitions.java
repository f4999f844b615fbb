package dev.scsoutbox.internal.kafka;

import dev.scsoutbox.internal.binder.SendFailure;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Gives each record of one send a partition that exists and that is the same on every attempt. */
final class Partitions {

    /** Keyless neighbours share a partition, which fills batches as the client's sticky choice would. */
    private static final int BLOCK = 64;

    private final PooledProducer producer;
    private String topic = "";
    private List<PartitionInfo> known = List.of();

    Partitions(PooledProducer producer) {
        this.producer = producer;
    }

    /** The partition count of the latest record's topic. */
    int count() {
        return Math.max(1, known.size());
    }

    /** By Kafka's hash of the key. Left to the client, a keyless record's retry could land behind its successor on another partition. */
    int choose(String name, byte @Nullable [] key, long position) {
        // Hashed, because a store's positions may advance in strides that share a factor with the partition count.
        long hash = key != null
                ? Utils.toPositive(Utils.murmur2(key))
                : (Math.floorDiv(position, BLOCK) * 0x9E3779B97F4A7C15L) >>> 32;
        return (int) (hash % of(name).size());
    }

    /** The client would wait a minute for a partition that doesn't exist, and hold up the whole destination. */
    void require(String name, int partition) {
        if (partition < 0 || partition >= of(name).size()) {
            producer.retire();
            throw SendFailure.refused(
                    "It names a partition that its topic, which has %d, lacks.".formatted(known.size()));
        }
    }

    /** What a custom partitioner sees. */
    Cluster clusterOf(String name) {
        Set<Node> nodes = of(name).stream()
                .flatMap(partition ->
                        Stream.concat(Stream.ofNullable(partition.leader()), Stream.of(partition.replicas())))
                .collect(Collectors.toSet());
        return new Cluster(null, nodes, known, Set.of(), Set.of());
    }

    private List<PartitionInfo> of(String name) {
        if (!name.equals(topic)) {
            known = producer.get().partitionsFor(name);
            topic = name;
        }
        return known;
    }
}
