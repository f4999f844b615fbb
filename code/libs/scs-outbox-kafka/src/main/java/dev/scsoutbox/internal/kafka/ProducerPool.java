package dev.scsoutbox.internal.kafka;

import dev.scsoutbox.internal.binder.Sender;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lends each send a producer for its sole use. So closing a producer after a failure affects no other destination, and
 * the number of producers grows with the sender threads, not with the destinations.
 */
final class ProducerPool {

    /**
     * The most topics, summed over the pool's producers. A producer keeps metrics and metadata for every topic that it
     * has ever sent to.
     */
    private static final int MAX_TOPICS = 3000;

    /** Producers of the same kind are interchangeable. */
    record Kind(Sender owner, int batchSize) {}

    private record Idle(Kind kind, PooledProducer producer) {}

    private final Deque<Idle> idle = new ArrayDeque<>();
    private final Map<PooledProducer, Kind> lent = new HashMap<>();
    private final int maxIdle;

    ProducerPool(int maxIdle) {
        this.maxIdle = maxIdle;
    }

    PooledProducer borrow(Kind kind, String topic, Supplier<PooledProducer> factory) {
        PooledProducer producer = takeIdle(kind, topic).orElseGet(factory);
        lend(kind, topic, producer);
        return producer;
    }

    /** Borrows this particular producer. Returns false if it is no longer in the pool, because it has been closed. */
    synchronized boolean borrow(PooledProducer producer) {
        Optional<Idle> found =
                idle.stream().filter(each -> each.producer().equals(producer)).findAny();
        found.ifPresent(resting -> {
            idle.remove(resting);
            lent.put(producer, resting.kind());
        });
        return found.isPresent();
    }

    synchronized void lend(Kind kind, String topic, PooledProducer producer) {
        producer.topics().add(topic);
        lent.put(producer, kind);
    }

    void discard(PooledProducer producer) {
        synchronized (this) {
            idle.removeIf(each -> each.producer().equals(producer));
        }
        producer.dispose();
    }

    void giveBack(PooledProducer producer) {
        PooledProducer surplus = producer;
        synchronized (this) {
            Kind kind = lent.remove(producer);
            if (kind != null && producer.isReusable()) {
                idle.addFirst(new Idle(kind, producer));
                surplus = takeSurplus();
            }
        }
        if (surplus != null) {
            surplus.dispose();
        }
    }

    /** Closes a sender's idle producers, which may know only brokers that have gone. */
    void dropIdle(Sender owner) {
        List<Idle> dropped;
        synchronized (this) {
            dropped = idle.stream()
                    .filter(each -> each.kind().owner().equals(owner))
                    .toList();
            idle.removeAll(dropped);
        }
        dropped.forEach(each -> each.producer().dispose());
    }

    /** Closes every producer, those in use too. */
    void disconnect() {
        List<PooledProducer> all;
        synchronized (this) {
            all = Stream.concat(idle.stream().map(Idle::producer), lent.keySet().stream())
                    .toList();
            idle.clear();
            lent.clear();
        }
        all.forEach(PooledProducer::dispose);
    }

    private @Nullable PooledProducer takeSurplus() {
        int topics = Stream.concat(idle.stream().map(Idle::producer), lent.keySet().stream())
                .mapToInt(each -> each.topics().size())
                .sum();
        if (topics <= MAX_TOPICS) {
            return idle.size() > maxIdle ? idle.removeLast().producer() : null;
        }
        Idle largest = Collections.max(
                idle, Comparator.comparingInt(each -> each.producer().topics().size()));
        idle.remove(largest);
        return largest.producer();
    }

    /** Prefers a producer that has sent to the topic before, which saves a metadata request. */
    private synchronized Optional<PooledProducer> takeIdle(Kind kind, String topic) {
        Optional<Idle> found = idle.stream()
                .filter(candidate -> candidate.kind().equals(kind))
                .min(Comparator.comparing(
                        candidate -> !candidate.producer().topics().contains(topic)));
        found.ifPresent(idle::remove);
        return found.map(Idle::producer);
    }
}
