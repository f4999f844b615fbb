package dev.scsoutbox.internal.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.DescribeConfigsOptions;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;

/** The relay's admin client for one cluster. It is opened by the first request, and replaced when it may have become useless. */
final class AdminConnection {
    static final Duration CLOSE_TIMEOUT = Duration.ofMillis(10);
    static final int TIMEOUT_MILLIS = 10_000;

    private final BootstrapServers servers;
    private final Map<String, Object> config;
    private volatile @Nullable Admin admin;

    AdminConnection(Map<String, Object> config) {
        this.servers = BootstrapServers.of(config);
        this.config = config;
    }

    boolean isOpen() {
        return admin != null;
    }

    /** Makes a request without waiting for it. Without a connection it makes none, and is done at once. */
    CompletableFuture<?> inPassing(Function<Admin, CompletableFuture<?>> request) {
        Admin client = admin;
        return client == null
                ? CompletableFuture.completedFuture(null)
                : request.apply(client).whenComplete((answer, failure) -> dropIfUseless(client, failure));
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
     * Asks a question, and waits for the answer. The answer is empty if the cluster
     * denies the right to it. Any other failure throws.
     */
    <T> Optional<T> ask(Function<Admin, KafkaFuture<T>> question) {
        return await(client -> askLater(client, question));
    }

    /**
     * Like {@link #ask}, but it doesn't wait, and does nothing without a connection. A failure is ignored, since the
     * next request will meet it too.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // See above.
    <T> void askInPassing(Function<Admin, KafkaFuture<T>> question, Consumer<Optional<T>> answer) {
        inPassing(client -> askLater(client, question).thenAccept(answer));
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

    /** Reads one setting of a topic or a broker. It is empty if the read fails, as it does without the right to it. */
    static CompletableFuture<Optional<String>> setting(
            Admin client, ConfigResource.Type type, String resource, String name) {
        return stage(settingsOf(type, resource).apply(client))
                .thenApply(settings -> Optional.ofNullable(settings.get(name)).map(ConfigEntry::value))
                .exceptionally(denied -> Optional.empty());
    }

    static <T> CompletableFuture<T> stage(KafkaFuture<T> future) {
        return future.toCompletionStage().toCompletableFuture();
    }

    void disconnect() {
        Optional.ofNullable(admin).ifPresent(this::drop);
    }

    /** Makes a request, and waits for the answer. */
    <T> T await(Function<Admin, CompletableFuture<T>> request) {
        Admin client = admin();
        try {
            return request.apply(client).get();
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
