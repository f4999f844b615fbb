package dev.scsoutbox.internal.kafka;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.Metric;
import org.springframework.kafka.core.ProducerFactory;
import org.springframework.kafka.core.ProducerPostProcessor;

/** A producer of the relay's own, made as the binder's factory would make it. Anyone may close it at any time. */
final class PooledProducer {

    private static final AtomicInteger COUNTER = new AtomicInteger();

    private final Producer<Object, Object> producer;
    private final List<ProducerFactory.Listener<Object, Object>> listeners;
    private final String id;
    private final Optional<? extends Metric> splits;
    private volatile boolean broken;
    private volatile boolean retired;
    private final AtomicBoolean disposed = new AtomicBoolean();

    /** Not through the factory, whose wrapper ignores a close and opens a new producer behind a failed one. */
    @SuppressWarnings("unchecked") // The binder claims byte arrays, but serializers decide.
    PooledProducer(ProducerFactory<?, ?> template, Map<String, Object> settings, int batchSize) {
        ProducerFactory<Object, Object> factory = (ProducerFactory<Object, Object>) template;
        Map<String, Object> config = new HashMap<>(settings);
        this.id = config.getOrDefault(ProducerConfig.CLIENT_ID_CONFIG, "scs") + "-outbox-" + COUNTER.incrementAndGet();
        config.put(ProducerConfig.CLIENT_ID_CONFIG, id);
        config.put(ProducerConfig.BATCH_SIZE_CONFIG, batchSize);
        Producer<Object, Object> created =
                new KafkaProducer<>(config, factory.getKeySerializer(), factory.getValueSerializer());
        for (ProducerPostProcessor<Object, Object> postProcessor : factory.getPostProcessors()) {
            created = postProcessor.apply(created);
        }
        this.producer = created;
        this.splits = metric("batch-split-total");
        this.listeners = factory.getListeners();
        listeners.forEach(listener -> listener.producerAdded(id, producer));
    }

    Producer<Object, Object> get() {
        return producer;
    }

    /** How often the broker has found a batch too large. */
    long splits() {
        return splits.map(metric -> ((Number) metric.metricValue()).longValue()).orElse(0L);
    }

    /** From Kafka 4.2, a batch that is too large is halved until it fits. */
    boolean halvesBatches() {
        return metric("version")
                .map(metric -> String.valueOf(metric.metricValue()).matches("4\\.([2-9]|\\d\\d)\\..*"))
                .orElse(false);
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

    /** Fails everything that is not yet acknowledged. From a callback, that happens before the next request is sent. */
    void abort() {
        broken = true;
        producer.close(Duration.ZERO);
    }

    /** Not for callbacks: it returns only when the last of them has run. */
    void dispose() {
        abort();
        if (!disposed.getAndSet(true)) {
            listeners.forEach(listener -> listener.producerRemoved(id, producer));
        }
    }
}
