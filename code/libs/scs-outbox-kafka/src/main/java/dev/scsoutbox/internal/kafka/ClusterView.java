package dev.scsoutbox.internal.kafka;

import static dev.scsoutbox.internal.kafka.AdminConnection.TIMEOUT_MILLIS;
import static dev.scsoutbox.internal.kafka.AdminConnection.setting;
import static dev.scsoutbox.internal.kafka.AdminConnection.stage;
import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.retry.RetryPolicy;
import org.springframework.core.retry.RetryTemplate;

/**
 * The one view of a cluster's topics that all the relay's producers use. The producers' own metadata is not used,
 * because it can differ between producers while partitions are added, because asking for it can create a missing topic,
 * and because a producer may wait minutes for it.
 */
final class ClusterView implements AutoCloseable {

    private static final long REFRESH_MILLIS = 1000;

    /** A topic is refreshed for this long after its last use. */
    private static final long WATCHED = TimeUnit.SECONDS.toNanos(5);

    private static final long REMEMBERED = TimeUnit.MINUTES.toNanos(5);

    /** How long the state of a missing or troubled topic is trusted before the cluster is asked again. */
    private static final long RECHECK = TimeUnit.MILLISECONDS.toNanos(500);

    /** A new topic takes a moment to get its leaders. */
    private static final RetryTemplate UNTIL_IT_IS_READY = new RetryTemplate(RetryPolicy.builder()
            .includes(NotReady.class)
            .maxRetries(100)
            .delay(Duration.ofMillis(20))
            .build());

    private static final class NotReady extends RuntimeException {}

    private static final class Known {
        final TopicState state;
        final long readAt = System.nanoTime();
        volatile long usedAt;

        Known(TopicState state, long usedAt) {
            this.state = state;
            this.usedAt = usedAt;
        }
    }

    private final AdminConnection admin;
    private final Map<String, Known> topics = new ConcurrentHashMap<>();
    private final Future<?> refresher;

    private volatile boolean refreshing;

    ClusterView(AdminConnection admin, ScheduledExecutorService timer) {
        this.admin = admin;
        this.refresher =
                timer.scheduleWithFixedDelay(this::refresh, REFRESH_MILLIS, REFRESH_MILLIS, TimeUnit.MILLISECONDS);
    }

    /**
     * Returns a topic's state. It waits for the cluster only if the topic is unknown, missing or in trouble, or if
     * there is no connection.
     */
    TopicState get(String topic) {
        TopicState state = peek(topic);
        // Without an admin client there is no background refresh, so the cached state may be stale.
        return state != null
                        && admin.isOpen()
                        && state.exists()
                        && state.troubles().isEmpty()
                ? state
                : recent(topic);
    }

    /**
     * Returns the cached state, if any, without waiting. The call counts as a use, so the topic goes on being
     * refreshed.
     */
    @Nullable
    TopicState peek(String topic) {
        Known known = topics.get(topic);
        if (known == null) {
            return null;
        }
        known.usedAt = System.nanoTime();
        return known.state;
    }

    TopicState recent(String topic) {
        Known known = topics.get(topic);
        return known != null && System.nanoTime() - known.readAt < RECHECK ? known.state : read(topic);
    }

    TopicState read(String topic) {
        return admin.await(client -> describe(client, List.of(topic)).get(0));
    }

    /** Waits a moment for a new topic to have so many partitions that take writes, and returns its state either way. */
    TopicState awaitReady(String topic, int partitions) {
        try {
            return UNTIL_IT_IS_READY.invoke(() -> {
                TopicState state = read(topic);
                if (state.partitions().size() < partitions || !state.troubles().isEmpty()) {
                    throw new NotReady();
                }
                return state;
            });
        } catch (NotReady e) {
            return recent(topic);
        }
    }

    /**
     * Whether the broker creates a missing topic when a producer asks for its metadata. True if the setting can't be
     * read.
     */
    boolean createsTopics() {
        Node node = admin.await(
                        client -> stage(client.describeCluster(new DescribeClusterOptions().timeoutMs(TIMEOUT_MILLIS))
                                .nodes()))
                .iterator()
                .next();
        return admin.await(client ->
                        setting(client, ConfigResource.Type.BROKER, node.idString(), "auto.create.topics.enable"))
                .map(Boolean::parseBoolean)
                .orElse(true);
    }

    @Override
    public void close() {
        refresher.cancel(false);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Each answer is stored as it comes.
    private void refresh() {
        long now = System.nanoTime();
        topics.values().removeIf(known -> now - known.usedAt > REMEMBERED);
        List<String> watched = topics.entrySet().stream()
                .filter(topic -> now - topic.getValue().usedAt < WATCHED
                        && topic.getValue().state.exists())
                .map(Map.Entry::getKey)
                .toList();
        if (refreshing || watched.isEmpty()) {
            return;
        }
        refreshing = true;
        admin.inPassing(client ->
                        CompletableFuture.allOf(describe(client, watched).toArray(CompletableFuture<?>[]::new)))
                .whenComplete((done, failure) -> refreshing = false);
    }

    private List<CompletableFuture<TopicState>> describe(Admin client, List<String> names) {
        var answers = client.describeTopics(names, new DescribeTopicsOptions().timeoutMs(TIMEOUT_MILLIS))
                .topicNameValues();
        return names.stream()
                .map(name -> stage(requireNonNull(answers.get(name)))
                        .thenCompose(topic -> minInSync(client, topic).thenApply(min -> TopicState.of(topic, min)))
                        .exceptionallyCompose(failure -> NestedExceptionUtils.getMostSpecificCause(failure)
                                        instanceof UnknownTopicOrPartitionException
                                ? CompletableFuture.completedFuture(TopicState.MISSING)
                                : CompletableFuture.failedFuture(failure))
                        .thenApply(state -> topics.merge(
                                        name,
                                        new Known(state, System.nanoTime()),
                                        (old, next) ->
                                                new Known(state.isBehind(old.state) ? old.state : state, old.usedAt))
                                .state))
                .toList();
    }

    private static CompletableFuture<Integer> minInSync(Admin client, TopicDescription topic) {
        return TopicState.isUnderReplicated(topic)
                ? setting(client, ConfigResource.Type.TOPIC, topic.name(), TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG)
                        .thenApply(value -> value.map(Integer::parseInt).orElse(1))
                : CompletableFuture.completedFuture(1);
    }
}
