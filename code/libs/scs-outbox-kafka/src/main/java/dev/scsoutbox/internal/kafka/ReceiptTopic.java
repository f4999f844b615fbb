package dev.scsoutbox.internal.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.scsoutbox.internal.binder.SendFailure;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/**
 * The compacted topic whose first partition has each transactional id's latest receipt. A consumer group's offsets
 * can't hold receipts, because they expire and their metadata is too small.
 */
final class ReceiptTopic {

    /**
     * Segments are small so that they are compacted sooner, since an instance's first takeover reads the whole topic.
     */
    private static final Map<String, String> SETTINGS = Map.of(
            TopicConfig.CLEANUP_POLICY_CONFIG,
            TopicConfig.CLEANUP_POLICY_COMPACT,
            TopicConfig.SEGMENT_BYTES_CONFIG,
            String.valueOf(8 << 20));

    private static final Set<AclOperation> RIGHTS = EnumSet.of(AclOperation.READ, AclOperation.WRITE);

    private final String name;
    private final ClusterView cluster;
    private final AdminConnection requests;

    ReceiptTopic(String name, ClusterView cluster, AdminConnection requests) {
        this.name = name;
        this.cluster = cluster;
        this.requests = requests;
    }

    TopicPartition partition() {
        return new TopicPartition(name, 0);
    }

    /**
     * Creates the topic if it is missing and {@code mayCreate} allows that. Returns why the topic can't be used, if it
     * can't.
     */
    Optional<String> prepare(boolean mayCreate) {
        Optional<Set<AclOperation>> rights;
        try {
            rights = rights();
        } catch (SendFailure e) {
            if (!e.errorClass().equals(UnknownTopicOrPartitionException.class.getName())) {
                throw e;
            }
            if (!mayCreate || !create()) {
                return Optional.of("the topic %s is missing, and %s. Create it with cleanup.policy=compact"
                        .formatted(
                                name,
                                mayCreate
                                        ? "the application lacks the right to Create it"
                                        : "the binder's auto-create-topics is off"));
            }
            cluster.awaitReady(name, 1);
            rights = rights();
        }
        if (rights.filter(granted -> granted.containsAll(RIGHTS)).isEmpty()) {
            return Optional.of("the application lacks the rights to Read and Write the topic " + name);
        }
        return requests.ask(AdminConnection.settingsOf(ConfigResource.Type.TOPIC, name))
                .map(settings -> settings.get(TopicConfig.CLEANUP_POLICY_CONFIG).value())
                .filter(policy -> !policy.equals(TopicConfig.CLEANUP_POLICY_COMPACT))
                .map(policy -> "the topic %s would lose receipts. Set its cleanup.policy to compact".formatted(name));
    }

    /**
     * Returns the client's rights on the topic. If the broker doesn't report them, they are assumed to be granted, and
     * the broker will refuse later whatever isn't allowed.
     */
    private Optional<Set<AclOperation>> rights() {
        return requests.ask(admin -> requireNonNull(admin.describeTopics(
                                List.of(name),
                                new DescribeTopicsOptions()
                                        .includeAuthorizedOperations(true)
                                        .timeoutMs(AdminConnection.TIMEOUT_MILLIS))
                        .topicNameValues()
                        .get(name))
                .thenApply(topic -> requireNonNullElse(topic.authorizedOperations(), RIGHTS)));
    }

    private boolean create() {
        NewTopic topic = new NewTopic(name, Optional.of(1), Optional.empty()).configs(SETTINGS);
        try {
            return requests.ask(admin -> admin.createTopics(
                                    List.of(topic), new CreateTopicsOptions().timeoutMs(AdminConnection.TIMEOUT_MILLIS))
                            .all()
                            .thenApply(done -> true))
                    .isPresent();
        } catch (SendFailure e) {
            if (!e.errorClass().equals(TopicExistsException.class.getName())) {
                throw e;
            }
            return true;
        }
    }
}
