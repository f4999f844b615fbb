package dev.scsoutbox.internal.kafka;

import dev.scsoutbox.internal.binder.Delivery;
import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.store.Hold;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * One pipelined send, in which no record overtakes a failed one on its partition.
 *
 * <p>Idempotence doesn't give that: when the broker refuses a batch, the client goes on with the next. So the producer
 * has one request in flight, and the first failure closes it from its own thread, before it can send another.
 */
final class Burst {

    /** The client logs each split, so a loop must be noticed soon. */
    private static final long WATCH_MILLIS = 20;

    /** How a send has ended, unless it threw. After any but the first, some deliveries may be unsent. */
    enum Result {
        DONE,
        BATCHES_TOO_LARGE,
        SHUT_OUT
    }

    /** Gives the record, if any, that a transaction commits together with these deliveries. */
    interface Receipts {
        Optional<ProducerRecord<byte[], byte[]>> of(Collection<Delivery> sent);
    }

    private final Receipts receipts;
    private final PooledProducer producer;
    private final ScheduledExecutorService watchdog;
    private final Thread caller = Thread.currentThread();
    private final Semaphore outcomes = new Semaphore(0);
    private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
    private final Predicate<Delivery> isObserved;
    private final Queue<Outcome> observed = new ConcurrentLinkedQueue<>();
    private final Queue<Delivery> uncommitted = new ConcurrentLinkedQueue<>();
    private final Supplier<Optional<SendFailure>> trouble;

    /** The deliveries whose own callback had a refusal. */
    private final Map<Delivery, SendFailure> refused = new ConcurrentHashMap<>();

    private boolean single;
    private volatile boolean batchesTooLarge;

    /** {@code isObserved} says whose outcomes to keep, and {@code trouble} whether waiting for them has become pointless. */
    Burst(
            PooledProducer producer,
            ScheduledExecutorService watchdog,
            Predicate<Delivery> isObserved,
            Supplier<Optional<SendFailure>> trouble,
            Receipts receipts) {
        this.receipts = receipts;
        this.trouble = trouble;
        this.isObserved = isObserved;
        this.producer = producer;
        this.watchdog = watchdog;
    }

    Result send(
            List<Delivery> deliveries,
            Function<Delivery, ProducerRecord<byte[], byte[]>> records,
            BooleanSupplier permitted) {
        single = deliveries.size() == 1;
        Future<?> watch =
                watchdog.scheduleWithFixedDelay(new Watch(), WATCH_MILLIS, WATCH_MILLIS, TimeUnit.MILLISECONDS);
        try {
            awaitOutcomes(handOver(deliveries, records, permitted));
        } finally {
            watch.cancel(false);
        }
        Exception first = failure.get();
        if (first != null && KafkaFailures.isShutOut(first)) {
            return Result.SHUT_OUT;
        }
        // A refusal of a whole batch is given to each of its records. One that is given to a single record is that
        // record's own.
        if (refused.size() == 1 && !batchesTooLarge) {
            refused.forEach(Delivery::fail);
        } else if (first != null && !batchesTooLarge) {
            throw KafkaFailures.classify(first);
        }
        return batchesTooLarge ? Result.BATCHES_TOO_LARGE : Result.DONE;
    }

    /**
     * The outcomes that the application should hear of. A failure among several records counts only if it is an outage, and once:
     * after a refusal they are tried again, until one is known to be at fault.
     */
    List<Outcome> observed() {
        Exception first = failure.get();
        boolean counts = first != null
                && !KafkaFailures.isShutOut(first)
                && !batchesTooLarge
                && (single || KafkaFailures.classify(first).holdsDestination());
        return Stream.concat(
                        observed.stream().filter(outcome -> outcome.delivery().isAcknowledged()),
                        observed.stream()
                                .filter(outcome -> outcome.error() != null
                                        && (counts || outcome.delivery().failure() != null))
                                .limit(1))
                .toList();
    }

    /** Returns how many records the producer took, each of which gets one callback. */
    @SuppressWarnings("FutureReturnValueIgnored") // The callback has the outcome.
    private int handOver(
            List<Delivery> deliveries,
            Function<Delivery, ProducerRecord<byte[], byte[]>> records,
            BooleanSupplier permitted) {
        int taken = 0;
        Set<Object> failedGroups = new HashSet<>();
        try {
            for (Delivery delivery : deliveries) {
                if (!failedGroups.isEmpty() && failedGroups.contains(delivery.group())) {
                    continue;
                }
                // Building the record may wait for the cluster, so ask afterwards.
                ProducerRecord<byte[], byte[]> record = build(delivery, records);
                if (record == null) {
                    failedGroups.add(delivery.group());
                    continue;
                }
                if (failure.get() != null || !permitted.getAsBoolean()) {
                    break;
                }
                producer.beginIfTransactional();
                producer.get().send(record, (metadata, error) -> {
                    if (error == null) {
                        delivery.place(metadata.partition(), metadata.offset());
                    }
                    if (isObserved.test(delivery)) {
                        observed.add(new Outcome(delivery, record, error == null ? metadata : null, error));
                    }
                    onOutcome(delivery, error);
                });
                taken++;
            }
        } catch (RuntimeException e) {
            failure.compareAndSet(null, e);
        }
        return taken;
    }

    /** Null for a delivery that has failed by itself, and holds up only its group. */
    private static @Nullable ProducerRecord<byte[], byte[]> build(
            Delivery delivery, Function<Delivery, ProducerRecord<byte[], byte[]>> records) {
        try {
            return delivery.failure() == null ? records.apply(delivery) : null;
        } catch (SendFailure e) {
            if (e.holdsDestination()) {
                throw e;
            }
            delivery.fail(e);
            return null;
        }
    }

    private void onOutcome(Delivery delivery, @Nullable Exception error) {
        if (error == null && producer.isInTransaction()) {
            uncommitted.add(delivery);
        } else if (error == null) {
            delivery.acknowledge();
        } else {
            SendFailure own = KafkaFailures.classify(error);
            if (own.reason() == Hold.Reason.REFUSED) {
                refused.put(delivery, own);
            }
            // The innocent records of a refused batch get a bare KafkaException, and the one at fault says why.
            failure.accumulateAndGet(
                    error,
                    (first, next) -> first == null
                                    || (first.getClass() == KafkaException.class && own.reason() == Hold.Reason.REFUSED)
                            ? error
                            : first);
            // A failure on the caller's thread is the client's own, and nothing has been queued behind it.
            if (!single && !Thread.currentThread().equals(caller) && !producer.isBroken()) {
                producer.abort();
            }
        }
        outcomes.release();
    }

    private void awaitOutcomes(int expected) {
        try {
            producer.get().flush();
            // A flush doesn't wait for the parts of a batch that was split.
            while (!producer.isBroken() && !outcomes.tryAcquire(expected, WATCH_MILLIS, TimeUnit.MILLISECONDS)) {
                producer.get().flush();
            }
            if (producer.isInTransaction()) {
                endTransaction();
            }
        } catch (InterruptedException | RuntimeException e) {
            failure.compareAndSet(null, e);
            producer.abort();
        }
        Exception first = failure.get();
        if (first != null && KafkaFailures.classify(first).reason() == Hold.Reason.UNREACHABLE) {
            // Some errors, such as a refused login, leave a producer useless for good.
            producer.retire();
        }
        if (producer.isBroken()) {
            producer.dispose();
        }
    }

    /** The receipt goes last, so that a partition that hangs leaves no transaction open on the topic that all takeovers read. */
    @SuppressWarnings("FutureReturnValueIgnored") // The commit fails if the receipt does.
    private void endTransaction() {
        if (failure.get() != null || producer.isBroken()) {
            // The next takeover aborts it.
            producer.abort();
            return;
        }
        receipts.of(uncommitted).ifPresent(receipt -> producer.get().send(receipt));
        producer.commit();
        uncommitted.forEach(Delivery::acknowledge);
    }

    /**
     * Ends a send that the client would retry until it expires: one to a partition in trouble, or one that is split in a loop.
     *
     * <p>Up to Kafka 4.1 the client splits a batch that is too large for its topic into batches of the same size, and so
     * sends it again and again until it expires (KAFKA-8350). That shows as splits without outcomes.
     */
    private final class Watch implements Runnable {

        /** As they were when a record last had an outcome. Two splits may be a long round trip apart. */
        private long splits = producer.splits();

        private int settled;

        @Override
        public void run() {
            trouble.get().ifPresent(found -> {
                failure.compareAndSet(null, found);
                producer.abort();
            });
            long splitsNow = producer.splits();
            int settledNow = outcomes.availablePermits();
            if (settledNow != settled) {
                splits = splitsNow;
                settled = settledNow;
            } else if (splitsNow > splits + 1) {
                batchesTooLarge = true;
                // A client that gets through by itself would only repeat the part in flight.
                if (!producer.halvesBatches()) {
                    producer.abort();
                }
            }
        }
    }
}
