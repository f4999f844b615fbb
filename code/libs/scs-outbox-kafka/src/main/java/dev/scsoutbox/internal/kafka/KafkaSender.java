package dev.scsoutbox.internal.kafka;

import dev.scsoutbox.internal.binder.Delivery;
import dev.scsoutbox.internal.binder.Fencing;
import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.internal.binder.Sender;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.TimeoutException;
import org.springframework.kafka.core.ProducerFactory;

/** Ships finished records with producers of the relay's own, as a rule without waiting between them. */
final class KafkaSender implements Sender {

    private static final int MAX_BATCH_SIZE = 512 * 1024;
    private static final int MIN_BATCH_SIZE = 16 * 1024;

    /**
     * The memory that one producer's batches should fit in. It allocates a whole batch for each partition that it
     * writes to.
     */
    private static final int BUFFER_BUDGET = 4 * 1024 * 1024;

    private final Producers producers;
    private final ProducerPool pool;
    private final ProducerPool transactional;
    private final KafkaCluster cluster;
    private final KafkaOutboxProperties properties;
    private final ProducerFactory<?, ?> template;
    private final Map<String, Object> config;
    private final OptionalInt chosenBatchSize;
    private final boolean pipelines;
    private final boolean createsTopics;

    /** The reduced batch sizes of the destinations whose batches the broker has found too large. */
    private final Map<String, Integer> batchSizes = new ConcurrentHashMap<>();

    KafkaSender(
            Producers producers,
            KafkaCluster cluster,
            KafkaOutboxProperties properties,
            KafkaBinding binding,
            ProducerSettings settings,
            boolean pipelines) {
        this.producers = producers;
        this.pool = producers.plain();
        this.transactional = producers.transactional();
        this.cluster = cluster;
        this.properties = properties;
        this.template = binding.producerFactory();
        this.config = settings.config();
        this.chosenBatchSize = settings.batchSize();
        this.pipelines = pipelines;
        this.createsTopics = binding.binderProperties().isAutoCreateTopics();
    }

    @Override
    public boolean pipelines() {
        return pipelines;
    }

    @Override
    public Optional<Fencing> fencing(List<Delivery> deliveries) {
        String topic = deliveries.get(0).destination();
        try {
            // Only a topic that exists has a cleanup policy.
            Topics.prepare(deliveries);
            return demandOf(topic)
                    .map(demand -> new KafkaFencing(this, cluster, properties, topic, demand, createsTopics));
        } catch (RuntimeException e) {
            throw KafkaFailures.classify(e);
        }
    }

    @Override
    public void send(List<Delivery> deliveries, BooleanSupplier permitted) {
        try {
            Topics.prepare(deliveries);
            String topic = deliveries.get(0).destination();
            for (List<Delivery> left = deliveries;
                    hasAnyToSend(left) && permitted.getAsBoolean();
                    left = left.stream()
                            .filter(delivery -> !delivery.isAcknowledged())
                            .toList()) {
                int batchSize = batchSizeOf(topic);
                PooledProducer producer = pool.borrow(
                        new ProducerPool.Kind(this, batchSize),
                        topic,
                        () -> new PooledProducer(template, config, batchSize, null));
                if (ship(pool, producer, left, permitted, sent -> Optional.empty())) {
                    return;
                }
            }
        } catch (RuntimeException e) {
            throw KafkaFailures.classify(e);
        }
    }

    @Override
    public void disconnect() {
        producers.disconnect();
        cluster.disconnect();
    }

    /** Returns a producer that has shut out all earlier ones with this id. */
    PooledProducer takeOver(String transactionalId, String topic) {
        PooledProducer producer = new PooledProducer(template, config, batchSizeOf(topic), transactionalId);
        transactional.lend(new ProducerPool.Kind(this, producer.batchSize()), topic, producer);
        try {
            producer.get().initTransactions();
            return producer;
        } catch (RuntimeException e) {
            producer.retire();
            throw e;
        } finally {
            transactional.giveBack(producer);
        }
    }

    /** As {@link Fencing.Session#send}. */
    boolean sendInTransaction(
            PooledProducer producer, List<Delivery> deliveries, BooleanSupplier permitted, Burst.Receipts receipts) {
        try {
            return !hasAnyToSend(deliveries)
                    || (transactional.borrow(producer)
                            && ship(transactional, producer, deliveries, permitted, receipts));
        } catch (RuntimeException e) {
            throw KafkaFailures.classify(e);
        }
    }

    void discard(PooledProducer producer) {
        transactional.discard(producer);
    }

    private Optional<KafkaFencing.Demand> demandOf(String topic) {
        if (properties.isExactlyOnce(topic)) {
            return Optional.of(KafkaFencing.Demand.EXACTLY_ONCE);
        }
        if (template.transactionCapable()) {
            return Optional.of(KafkaFencing.Demand.BINDER);
        }
        TopicState state = properties.fencing() ? cluster.view().get(topic) : TopicState.MISSING;
        if (!state.exists()) {
            return Optional.empty();
        }
        Optional<String> policy = cluster.policies().of(topic, state);
        return policy.isEmpty()
                ? Optional.of(KafkaFencing.Demand.UNKNOWN)
                : policy.filter(value -> value.contains(TopicConfig.CLEANUP_POLICY_COMPACT))
                        .map(value -> KafkaFencing.Demand.COMPACTED);
    }

    private static boolean hasAnyToSend(List<Delivery> deliveries) {
        return deliveries.stream().anyMatch(delivery -> delivery.failure() == null);
    }

    /**
     * Sends the deliveries, and gives the producer back to its pool. Returns false if the unacknowledged ones must be
     * sent again with another producer, because this one's batches were too large or it has been shut out.
     */
    private boolean ship(
            ProducerPool lender,
            PooledProducer producer,
            List<Delivery> deliveries,
            BooleanSupplier permitted,
            Burst.Receipts receipts) {
        Map<String, Partitions> partitions = new ConcurrentHashMap<>();
        Burst burst = new Burst(
                producer,
                producers.watchdog(),
                delivery -> KafkaRoute.of(delivery).observers().exist(),
                () -> partitions.values().stream()
                        .flatMap(each -> each.newTrouble().stream())
                        .findAny(),
                receipts);
        try {
            Burst.Result result = burst.send(
                    deliveries,
                    delivery -> {
                        String to = delivery.record().destination();
                        Partitions known = partitions.get(to);
                        if (known == null) {
                            known = new Partitions(
                                    cluster.view(),
                                    to,
                                    KafkaRoute.of(delivery).topics().of(to, producer));
                            partitions.put(to, known);
                        }
                        return KafkaRoute.of(delivery).records().complete(delivery, known);
                    },
                    permitted);
            if (result == Burst.Result.BATCHES_TOO_LARGE) {
                batchSizes.put(deliveries.get(0).destination(), producer.batchSize() / 4);
            }
            return result == Burst.Result.DONE;
        } catch (SendFailure e) {
            if (e.errorClass().equals(TimeoutException.class.getName())) {
                pool.dropIdle(this);
            }
            throw e;
        } finally {
            lender.giveBack(producer);
            for (Outcome outcome : burst.observed()) {
                KafkaRoute route = KafkaRoute.of(outcome.delivery());
                route.observers().tell(outcome, route.topics().bound(outcome.delivery()));
            }
        }
    }

    private int batchSizeOf(String topic) {
        TopicState state = cluster.view().peek(topic);
        int partitions = state != null ? Math.max(1, state.partitions().size()) : 1;
        int affordable =
                Math.max(MIN_BATCH_SIZE, Math.min(MAX_BATCH_SIZE, Integer.highestOneBit(BUFFER_BUDGET / partitions)));
        return batchSizes.getOrDefault(topic, chosenBatchSize.orElse(affordable));
    }
}
