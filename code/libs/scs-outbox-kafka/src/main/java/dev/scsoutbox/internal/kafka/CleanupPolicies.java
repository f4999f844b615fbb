package dev.scsoutbox.internal.kafka;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.springframework.util.ConcurrentLruCache;

/**
 * Knows which topics are compacted. Only the first question about a topic waits for the cluster. Later ones use the
 * cached answer, and refresh it in the background.
 */
final class CleanupPolicies {

    private static final long REFRESH = TimeUnit.SECONDS.toNanos(10);

    /** Includes the topic's id, which changes when a topic is deleted and created again. */
    private record Key(String topic, Uuid id) {}

    private record Known(Optional<String> policy, long readAt) {}

    private final AdminConnection cluster;
    private final ConcurrentLruCache<Key, AtomicReference<Known>> known;

    CleanupPolicies(AdminConnection cluster) {
        this.cluster = cluster;
        this.known = new ConcurrentLruCache<>(10_000, key -> new AtomicReference<>(of(cluster.ask(question(key)))));
    }

    /**
     * Returns the cleanup policy of a topic, which must exist. It is empty if the application may not read the topic's
     * configuration.
     */
    Optional<String> of(String topic, TopicState state) {
        Key key = new Key(topic, state.id());
        AtomicReference<Known> entry = known.get(key);
        Known last = requireNonNull(entry.get());
        if (System.nanoTime() - last.readAt() > REFRESH
                && entry.compareAndSet(last, new Known(last.policy(), System.nanoTime()))) {
            cluster.askInPassing(question(key), answer -> entry.set(of(answer)));
        }
        return last.policy();
    }

    private static Function<Admin, KafkaFuture<Config>> question(Key key) {
        return AdminConnection.settingsOf(ConfigResource.Type.TOPIC, key.topic());
    }

    private static Known of(Optional<Config> settings) {
        return new Known(
                settings.map(all -> all.get(TopicConfig.CLEANUP_POLICY_CONFIG)).map(ConfigEntry::value),
                System.nanoTime());
    }
}
