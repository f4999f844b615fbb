package dev.scsoutbox.internal.kafka;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.Uuid;

/**
 * What a cluster has said of a topic.
 *
 * @param partitions none if the topic doesn't exist
 * @param troubles why a partition takes no writes, by its number
 */
record TopicState(Uuid id, List<PartitionInfo> partitions, Map<Integer, String> troubles) {
    static final TopicState MISSING = new TopicState(Uuid.ZERO_UUID, List.of(), Map.of());

    static TopicState of(TopicDescription topic, int minInSync) {
        List<PartitionInfo> partitions = new ArrayList<>();
        Map<Integer, String> troubles = new HashMap<>();
        for (TopicPartitionInfo partition : topic.partitions()) {
            partitions.add(new PartitionInfo(
                    topic.name(),
                    partition.partition(),
                    partition.leader(),
                    partition.replicas().toArray(Node[]::new),
                    partition.isr().toArray(Node[]::new)));
            if (partition.leader() == null || partition.leader().isEmpty()) {
                troubles.put(partition.partition(), "has no leader");
            } else if (partition.isr().size()
                    < Math.min(minInSync, partition.replicas().size())) {
                troubles.put(partition.partition(), "has fewer replicas in sync than min.insync.replicas");
            }
        }
        return new TopicState(requireNonNullElse(topic.topicId(), Uuid.ZERO_UUID), partitions, troubles);
    }

    static boolean isUnderReplicated(TopicDescription topic) {
        return topic.partitions().stream()
                .anyMatch(partition ->
                        partition.isr().size() < partition.replicas().size());
    }

    boolean exists() {
        return !partitions.isEmpty();
    }

    /**
     * Whether this state has fewer partitions than were already known for the same topic. It then comes from a broker
     * that hasn't heard of the new ones yet, and using it would move keys back to their old partitions.
     */
    boolean isBehind(TopicState known) {
        return !id.equals(Uuid.ZERO_UUID) && id.equals(known.id) && partitions.size() < known.partitions.size();
    }
}
