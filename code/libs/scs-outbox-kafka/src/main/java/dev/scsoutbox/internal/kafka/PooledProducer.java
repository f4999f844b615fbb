package dev.scsoutbox.internal.kafka;

import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.kafka.core.ProducerFactory;
import org.springframework.kafka.core.ProducerPostProcessor;

/** A producer of the relay's own, made as the binder's factory would make it. Anyone may close it at any time. */
final class PooledProducer {

    /** What the client says of a record that was still waiting when its producer was closed. */
    private static final String CLOSED = "Producer is closed forcefully.";

    private static final AtomicInteger COUNTER = new AtomicInteger();

    private final Producer<byte[], byte[]> producer;
    private final List<ProducerFactory.Listener<byte[], byte[]>> listeners;
    private final String id;
    private final Optional<? extends Metric> splits;
    private final int batchSize;
    private final boolean transactional;
    private final Set<String> topics = ConcurrentHashMap.newKeySet();
    private final Producer<byte[], byte[]> shown;

    private volatile boolean inTransaction;
    private volatile boolean broken;
    private volatile boolean retired;
    private final Object closing = new Object();
    private boolean closed;

    private volatile boolean closedByCallback;

    private final AtomicBoolean disposed = new AtomicBoolean();

    /**
     * Creates the producer directly. The factory's wrapper would ignore a close, and would silently replace a failed
     * producer.
     */
    @SuppressWarnings("unchecked") // It gets the bytes that the serializers have made.
    PooledProducer(
            ProducerFactory<?, ?> template,
            Map<String, Object> settings,
            int batchSize,
            @Nullable String transactionalId) {
        ProducerFactory<byte[], byte[]> factory = (ProducerFactory<byte[], byte[]>) template;
        Map<String, Object> config = new HashMap<>(settings);
        this.id = config.getOrDefault(ProducerConfig.CLIENT_ID_CONFIG, "scs") + "-outbox-" + COUNTER.incrementAndGet();
        config.put(ProducerConfig.CLIENT_ID_CONFIG, id);
        config.put(ProducerConfig.BATCH_SIZE_CONFIG, batchSize);
        this.batchSize = batchSize;
        this.transactional = transactionalId != null;
        if (transactionalId != null) {
            config.put(ProducerConfig.TRANSACTIONAL_ID_CONFIG, transactionalId);
            config.put(ProducerConfig.ACKS_CONFIG, "all");
            config.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, true);
        }
        Producer<byte[], byte[]> created =
                new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
        for (ProducerPostProcessor<byte[], byte[]> postProcessor : factory.getPostProcessors()) {
            created = postProcessor.apply(created);
        }
        this.producer = created;
        this.splits = metric("batch-split-total");
        this.listeners = factory.getListeners();
        this.shown = withoutTopicMetrics(producer);
        listeners.forEach(listener -> listener.producerAdded(id, shown));
    }

    /** The topics that this producer has been lent for. */
    Set<String> topics() {
        return topics;
    }

    int batchSize() {
        return batchSize;
    }

    Producer<byte[], byte[]> get() {
        return producer;
    }

    void beginIfTransactional() {
        if (transactional && !inTransaction) {

            producer.beginTransaction();
            inTransaction = true;
        }
    }

    boolean isInTransaction() {
        return inTransaction;
    }

    void commit() {
        inTransaction = false;
        producer.commitTransaction();
    }

    /** How often the broker has found a batch too large. */
    long splits() {
        return splits.map(metric -> ((Number) metric.metricValue()).longValue()).orElse(0L);
    }

    /** Whether the client halves a batch that is too large until it fits, as it does from Kafka 4.2. */
    boolean halvesBatches() {
        return metric("version")
                .map(metric -> String.valueOf(metric.metricValue()).matches("(4\\.([2-9]|\\d\\d)|[5-9]\\.\\d+)\\..*"))
                .orElse(false);
    }

    /**
     * Hides the per-topic metrics from the factory's listeners. Micrometer would make nine meters for each topic of
     * each pooled producer, and none of them describes the topic as a whole.
     */
    @SuppressWarnings("unchecked") // The proxy has the producer's own interface.
    private static Producer<byte[], byte[]> withoutTopicMetrics(Producer<byte[], byte[]> producer) {
        return (Producer<byte[], byte[]>) Proxy.newProxyInstance(
                Producer.class.getClassLoader(),
                new Class<?>[] {Producer.class},
                (proxy, method, arguments) -> method.getName().equals("metrics")
                        ? producer.metrics().entrySet().stream()
                                .filter(metric -> !metric.getKey().tags().containsKey("topic"))
                                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue))
                        : AopUtils.invokeJoinpointUsingReflection(producer, method, arguments));
    }

    private Optional<? extends Metric> metric(String name) {
        return producer.metrics().values().stream()
                .filter(metric -> metric.metricName().name().equals(name))
                .findFirst();
    }

    /** Keeps it from being lent again, since what it knows of a topic may be out of date. */
    void retire() {
        retired = true;
    }

    boolean isReusable() {
        return !broken && !retired;
    }

    boolean isBroken() {
        return broken;
    }

    /** Closes the producer at once, which fails everything that is not yet acknowledged, and waits for the last callback. A callback must not call it. */
    void abort() {
        broken = true;
        synchronized (closing) {
            if (!closed) {
                // This is needed after a callback's close too. The producer's thread has registered its metrics with
                // JMX again since then, and they would keep it in memory.
                producer.close(Duration.ZERO);
                closed = true;
            }
        }
    }

    /**
     * Closes the producer from the callback of a failed send, before the next request is sent. It doesn't rely on another thread that has begun to
     * close it, unless the failure shows that the close has taken effect.
     */
    void abortAfter(Exception failure) {
        broken = true;
        if (!closedByCallback && !CLOSED.equals(failure.getMessage())) {
            closedByCallback = true;
            producer.close(Duration.ZERO);
        }
    }

    /**
     * Closes the producer and tells the listeners. It waits for the last callback to finish, so a callback must not
     * call it.
     */
    void dispose() {
        abort();
        if (!disposed.getAndSet(true)) {
            listeners.forEach(listener -> listener.producerRemoved(id, shown));
        }
    }
}
