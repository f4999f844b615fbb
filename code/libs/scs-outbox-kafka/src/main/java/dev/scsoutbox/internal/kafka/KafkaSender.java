package dev.scsoutbox.internal.kafka;

import dev.scsoutbox.internal.binder.Delivery;
import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.internal.binder.Sender;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.errors.TimeoutException;
import org.springframework.kafka.core.ProducerFactory;

/** Ships finished records with producers of the relay's own, as a rule without waiting between them. */
final class KafkaSender implements Sender {

    private static final int MAX_BATCH_SIZE = 512 * 1024;
    private static final int MIN_BATCH_SIZE = 16 * 1024;

    /** A producer allocates a whole batch for each partition that it writes to. */
    private static final int BUFFER_BUDGET = 4 * 1024 * 1024;

    private final ProducerPool pool;
    private final ProducerFactory<?, ?> template;
    private final Map<String, Object> config;
    private final OptionalInt chosenBatchSize;
    private final boolean pipelines;
    private final ClusterView cluster;

    /** Only the destinations that need smaller batches. */
    private final Map<String, Integer> batchSizes = new ConcurrentHashMap<>();

    KafkaSender(
            ProducerPool pool,
            ClusterView cluster,
            KafkaBinding binding,
            ProducerSettings settings,
            boolean pipelines) {
        this.pool = pool;
        this.cluster = cluster;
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
            KafkaRoute prepared = null;
            for (Delivery delivery : deliveries) {
                if (!delivery.route().equals(prepared) || delivery.isRerouted() || !delivery.provisions()) {
                    routeOf(delivery).topics().prepare(delivery);
                    prepared = delivery.provisions() && !delivery.isRerouted() ? routeOf(delivery) : null;
                }
            }
            List<Delivery> remaining = deliveries;
            while (!sendOnce(remaining, permitted)) {
                remaining = remaining.stream()
                        .filter(delivery -> !delivery.isAcknowledged())
                        .toList();
            }
        } catch (RuntimeException e) {
            throw KafkaFailures.classify(e);
        }
    }

    @Override
    public void disconnect() {
        pool.disconnect();
        cluster.disconnect();
    }

    /** Returns false if the rest must go again, in smaller batches. */
    private boolean sendOnce(List<Delivery> deliveries, BooleanSupplier permitted) {
        if (deliveries.stream().allMatch(delivery -> delivery.failure() != null) || !permitted.getAsBoolean()) {
            return true;
        }
        String destination = deliveries.get(0).destination();

        int batchSize =
                batchSizes.getOrDefault(destination, chosenBatchSize.orElseGet(() -> affordableBatchSize(destination)));
        PooledProducer producer = pool.borrow(
                new ProducerPool.Kind(this, batchSize),
                destination,
                () -> new PooledProducer(template, config, batchSize, pool.slots()));
        Map<String, Partitions> partitions = new ConcurrentHashMap<>();
        Burst burst = new Burst(
                producer,
                pool.watchdog(),
                delivery -> routeOf(delivery).observers().exist(),
                () -> partitions.values().stream()
                        .flatMap(each -> each.newTrouble().stream())
                        .findAny());
        try {
            boolean fits = burst.send(
                    deliveries,
                    delivery -> {
                        String to = delivery.record().destination();
                        Partitions known = partitions.get(to);
                        if (known == null) {
                            known = new Partitions(
                                    cluster, to, routeOf(delivery).topics().of(to, producer));
                            partitions.put(to, known);
                        }
                        return routeOf(delivery).records().complete(delivery, known);
                    },
                    permitted);
            if (!fits) {
                batchSizes.put(destination, batchSize / 4);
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

    private int affordableBatchSize(String topic) {
        TopicState state = cluster.peek(topic);
        int partitions = state != null ? Math.max(1, state.partitions().size()) : 1;
        return Math.max(MIN_BATCH_SIZE, Math.min(MAX_BATCH_SIZE, Integer.highestOneBit(BUFFER_BUDGET / partitions)));
    }

    private static KafkaRoute routeOf(Delivery delivery) {
        return (KafkaRoute) delivery.route();
    }
}
