package dev.scsoutbox.internal.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.DescribeConfigsOptions;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TimeoutException;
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
    static final Duration CLOSE_TIMEOUT = Duration.ofMillis(10);

    private static final long REFRESH_MILLIS = 1000;
    static final int TIMEOUT_MILLIS = 10_000;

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

    private final BootstrapServers servers;
    private final Map<String, Object> config;
    private final Map<String, Known> topics = new ConcurrentHashMap<>();
    private final Future<?> refresher;
    private volatile @Nullable Admin admin;
    private volatile boolean refreshing;

    ClusterView(Map<String, Object> config, ScheduledExecutorService timer) {
        this.servers = BootstrapServers.of(config);
        this.config = config;
        this.refresher =
                timer.scheduleWithFixedDelay(this::refresh, REFRESH_MILLIS, REFRESH_MILLIS, TimeUnit.MILLISECONDS);
    }

    /**
     * Returns the admin client's settings. It connects as the relay's producers do, whose rights are enough to describe
     * a topic.
     */
    static Map<String, Object> configFor(Map<String, Object> producerConfig) {
        Map<String, Object> config = new HashMap<>(producerConfig);
        config.keySet()
                .removeIf(name -> ProducerConfig.configNames().contains(name)
                        && !AdminClientConfig.configNames().contains(name));
        config.keySet().removeAll(List.of(AdminClientConfig.CLIENT_ID_CONFIG, AdminClientConfig.RETRIES_CONFIG));
        return config;
    }

    /**
     * Returns a topic's state. It waits for the cluster only if the topic is unknown, missing or in trouble, or if
     * there is no connection.
     */
    TopicState get(String topic) {
        TopicState state = peek(topic);
        // Without an admin client there is no background refresh, so the cached state may be stale.
        return state != null
                        && admin != null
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
        Admin client = admin();
        return await(client, describe(client, List.of(topic)).get(0));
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
        Admin client = admin();
        Node node = await(
                        client,
                        stage(client.describeCluster(new DescribeClusterOptions().timeoutMs(TIMEOUT_MILLIS))
                                .nodes()))
                .iterator()
                .next();
        return await(client, setting(client, ConfigResource.Type.BROKER, node.idString(), "auto.create.topics.enable"))
                .map(Boolean::parseBoolean)
                .orElse(true);
    }

    /**
     * Makes any other request with the admin client, and waits for the answer. The answer is empty if the cluster
     * denies the right to it. Any other failure throws.
     */
    <T> Optional<T> ask(Function<Admin, KafkaFuture<T>> question) {
        Admin client = admin();
        return await(client, askLater(client, question));
    }

    /**
     * Like {@link #ask}, but it doesn't wait, and does nothing without a connection. A failure is ignored, since the
     * next request will meet it too.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // See above.
    <T> void askInPassing(Function<Admin, KafkaFuture<T>> question, Consumer<Optional<T>> answer) {
        Optional.ofNullable(admin)
                .ifPresent(client -> askLater(client, question).thenAccept(answer));
    }

    private static <T> CompletableFuture<Optional<T>> askLater(Admin client, Function<Admin, KafkaFuture<T>> question) {
        return stage(question.apply(client))
                .thenApply(Optional::ofNullable)
                .exceptionallyCompose(
                        failure -> NestedExceptionUtils.getMostSpecificCause(failure) instanceof AuthorizationException
                                ? CompletableFuture.completedFuture(Optional.empty())
                                : CompletableFuture.failedFuture(failure));
    }

    /** The question for the settings of a topic or a broker. */
    static Function<Admin, KafkaFuture<Config>> settingsOf(ConfigResource.Type type, String name) {
        ConfigResource resource = new ConfigResource(type, name);
        return client -> requireNonNull(
                client.describeConfigs(List.of(resource), new DescribeConfigsOptions().timeoutMs(TIMEOUT_MILLIS))
                        .values()
                        .get(resource));
    }

    /** Closes the admin client, and keeps the cached states of the topics. */
    void disconnect() {
        Optional.ofNullable(admin).ifPresent(this::drop);
    }

    @Override
    public void close() {
        refresher.cancel(false);
        disconnect();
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
        Admin client = admin;
        if (client == null || refreshing || watched.isEmpty()) {
            return;
        }
        refreshing = true;
        CompletableFuture.allOf(describe(client, watched).toArray(CompletableFuture<?>[]::new))
                .whenComplete((done, failure) -> {
                    refreshing = false;
                    dropIfUseless(client, failure);
                });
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

    /** Reads one setting of a topic or a broker. It is empty if the read fails, as it does without the right to it. */
    private static CompletableFuture<Optional<String>> setting(
            Admin client, ConfigResource.Type type, String resource, String name) {
        return stage(settingsOf(type, resource).apply(client))
                .thenApply(settings -> Optional.ofNullable(settings.get(name)).map(ConfigEntry::value))
                .exceptionally(denied -> Optional.empty());
    }

    private static <T> CompletableFuture<T> stage(KafkaFuture<T> future) {
        return future.toCompletionStage().toCompletableFuture();
    }

    private <T> T await(Admin client, CompletableFuture<T> answer) {
        try {
            return answer.get();
        } catch (InterruptedException e) {
            throw KafkaFailures.classify(e);
        } catch (ExecutionException e) {
            dropIfUseless(client, e);
            throw KafkaFailures.classify(e);
        }
    }

    /**
     * Closes the client after a timeout or a failed login. It may know only brokers that have gone, or outdated
     * credentials.
     */
    private void dropIfUseless(Admin client, @Nullable Throwable failure) {
        Throwable cause = failure != null ? NestedExceptionUtils.getMostSpecificCause(failure) : null;
        if (cause instanceof TimeoutException || cause instanceof AuthenticationException) {
            drop(client);
        }
    }

    private Admin admin() {
        Admin present = admin;
        if (present != null) {
            return present;
        }
        servers.requireReachable();
        synchronized (this) {
            Admin created = requireNonNullElseGet(admin, () -> Admin.create(config));
            admin = created;
            return created;
        }
    }

    /**
     * Closes the client outside the lock, because closing waits for the client's thread, whose callbacks call this
     * method too. The timeout is not zero, which would mean waiting for ever.
     */
    private void drop(Admin client) {
        synchronized (this) {
            if (!client.equals(admin)) {
                return;
            }
            admin = null;
        }
        client.close(CLOSE_TIMEOUT);
    }
}
