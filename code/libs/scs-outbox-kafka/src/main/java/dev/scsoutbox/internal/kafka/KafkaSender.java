package dev.scsoutbox.internal.kafka;

import dev.scsoutbox.internal.binder.Delivery;
import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.internal.binder.Sender;
import dev.scsoutbox.store.Hold.Reason;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.errors.TimeoutException;
import org.springframework.kafka.core.ProducerFactory;

/** Ships finished records with producers of the relay's own, as a rule without waiting between them. */
final class KafkaSender implements Sender {

    private static final int MAX_BATCH_SIZE = 256 * 1024;
    private static final int MIN_BATCH_SIZE = 16 * 1024;

    /** A producer allocates a whole batch for each partition that it writes to. */
    private static final int BUFFER_BUDGET = 4 * 1024 * 1024;

    private final ProducerPool pool;
    private final ProducerFactory<?, ?> template;
    private final Map<String, Object> config;
    private final OptionalInt chosenBatchSize;
    private final boolean pipelines;

    /** Only the destinations that need smaller batches. */
    private final Map<String, Integer> batchSizes = new ConcurrentHashMap<>();

    KafkaSender(ProducerPool pool, KafkaBinding binding, ProducerSettings settings, boolean pipelines) {
        this.pool = pool;
        this.template = binding.producerFactory();
        this.config = settings.config();
        this.chosenBatchSize = settings.batchSize();
        this.pipelines = pipelines;
    }

    @Override
    public boolean pipelines() {
        return pipelines;
    }

    @Override
    public void send(List<Delivery> deliveries, BooleanSupplier permitted) {
        try {
            deliveries.forEach(delivery -> routeOf(delivery).topics().prepare(delivery));
            List<Delivery> remaining = deliveries;
            while (!sendOnce(remaining, permitted)) {
                remaining = remaining.stream()
                        .filter(delivery -> !delivery.isAcknowledged())
                        .toList();
            }
        } catch (RuntimeException e) {
            SendFailure failure = KafkaFailures.classify(e);
            if (failure.reason() == Reason.UNREACHABLE) {
                deliveries.forEach(delivery -> routeOf(delivery).topics().forget(delivery));
            }
            throw failure;
        }
    }

    @Override
    public void disconnect() {
        pool.disconnect();
    }

    /** Returns false if the rest must go again, in smaller batches. */
    private boolean sendOnce(List<Delivery> deliveries, BooleanSupplier permitted) {
        if (deliveries.isEmpty() || !permitted.getAsBoolean()) {
            return true;
        }
        String destination = deliveries.get(0).destination();
        int batchSize = batchSizes.getOrDefault(destination, chosenBatchSize.orElse(MAX_BATCH_SIZE));
        PooledProducer producer = pool.borrow(
                new ProducerPool.Kind(this, batchSize),
                () -> new PooledProducer(template, config, batchSize, pool.slots()));
        Burst burst = new Burst(
                producer,
                pool.watchdog(),
                delivery -> routeOf(delivery).observers().exist());
        try {
            Partitions partitions = new Partitions(producer);
            boolean fits = burst.send(
                    deliveries, delivery -> routeOf(delivery).records().complete(delivery, partitions), permitted);
            int affordable = Math.max(MIN_BATCH_SIZE, Integer.highestOneBit(BUFFER_BUDGET / partitions.count()));
            if (!fits) {
                batchSizes.put(destination, batchSize / 4);
            } else if (chosenBatchSize.isEmpty() && affordable < batchSize) {
                batchSizes.put(destination, affordable);
            }
            return fits;
        } catch (SendFailure e) {
            if (e.errorClass().equals(TimeoutException.class.getName())) {
                pool.dropIdle(this);
            }
            throw e;
        } finally {
            pool.giveBack(producer);
            for (Outcome outcome : burst.observed()) {
                KafkaRoute route = routeOf(outcome.delivery());
                route.observers().tell(outcome, route.topics().bound(outcome.delivery()));
            }
        }
    }

    private static KafkaRoute routeOf(Delivery delivery) {
        return (KafkaRoute) delivery.route();
    }
}
