package dev.scsoutbox.internal.kafka;

import dev.scsoutbox.internal.binder.Fencing;
import dev.scsoutbox.internal.binder.SendFailure;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.UnsupportedVersionException;

/**
 * Finds out whether a cluster has too few brokers to support transactions. A producer would not find that out: it would
 * only be told, again and again, that the coordinator is not available.
 */
final class TransactionSupport {

    private static final String LOG = "__transaction_state";
    private static final String REPLICAS = "transaction.state.log.replication.factor";

    private final AdminConnection cluster;
    private volatile boolean proved;

    TransactionSupport(AdminConnection cluster) {
        this.cluster = cluster;
    }

    /**
     * Throws {@link Fencing.Unavailable} if the cluster can't support transactions. If that is uncertain it doesn't
     * throw, since a broker that is down must not turn fencing off.
     */
    void require(TopicState destination) {
        if (proved) {
            return;
        }
        Collection<Node> live =
                cluster.ask(admin -> admin.describeCluster(options()).nodes()).orElse(List.of());
        int needed = live.stream()
                .findAny()
                .flatMap(node -> cluster.ask(AdminConnection.settingsOf(ConfigResource.Type.BROKER, node.idString())))
                .map(settings -> settings.get(REPLICAS))
                .map(setting -> Integer.parseInt(setting.value()))
                .orElse(0);
        if (needed > live.size() && hasNoLog()) {
            long brokers = Stream.of(
                            live,
                            registered(),
                            destination.partitions().stream()
                                    .flatMap(partition -> Stream.of(partition.replicas()))
                                    .toList())
                    .flatMap(Collection::stream)
                    .mapToInt(Node::id)
                    .distinct()
                    .count();
            if (needed > brokers) {
                throw new Fencing.Unavailable(
                        "the cluster can have no transactions: its %s is %d, and it has %d brokers"
                                .formatted(REPLICAS, needed, brokers));
            }
        }
        proved = true;
    }

    private boolean hasNoLog() {
        return cluster.ask(admin -> admin.listTopics(
                                new ListTopicsOptions().listInternal(true).timeoutMs(AdminConnection.TIMEOUT_MILLIS))
                        .names())
                .filter(names -> !names.contains(LOG))
                .isPresent();
    }

    /**
     * Returns all registered brokers, including those that are down. It is empty before Kafka 4.0, which doesn't report
     * them.
     */
    private Collection<Node> registered() {
        try {
            return cluster.ask(admin -> admin.describeCluster(options().includeFencedBrokers(true))
                            .nodes())
                    .orElse(List.of());
        } catch (SendFailure e) {
            if (!e.errorClass().equals(UnsupportedVersionException.class.getName())) {
                throw e;
            }
            return List.of();
        }
    }

    private static DescribeClusterOptions options() {
        return new DescribeClusterOptions().timeoutMs(AdminConnection.TIMEOUT_MILLIS);
    }
}
