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
 * <p>An idempotent producer doesn't guarantee that: when the broker refuses a batch, the client goes on with the next.
 * So the producer has only one request in flight, and the first failure closes the producer from the producer's own
 * thread, before another request can be sent.
 */
final class Burst {

    /**
     * How often a send is checked. The client logs each split of a batch, so an endless loop of splits must be noticed
     * soon.
     */
    private static final long WATCH_MILLIS = 20;

    /** How a send has ended, unless it threw. After any result but {@code DONE}, some deliveries may be unsent. */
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

    /** The deliveries whose callback reported that the record was refused. */
    private final Map<Delivery, SendFailure> refused = new ConcurrentHashMap<>();

    private boolean single;
    private volatile boolean batchesTooLarge;

    /**
     * {@code isObserved} says which deliveries' outcomes to keep for {@link #observed}. {@code trouble} returns a
     * failure when a partition's state makes it pointless to wait any longer.
     */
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
        // When a whole batch is refused, each of its records gets the refusal, so the one at fault is unknown. If only
        // one record was refused, that record is at fault.
        if (refused.size() == 1 && !batchesTooLarge) {
            refused.forEach(Delivery::fail);
        } else if (first != null && !batchesTooLarge) {
            throw KafkaFailures.classify(first);
        }
        return batchesTooLarge ? Result.BATCHES_TOO_LARGE : Result.DONE;
    }

    /**
     * Returns the outcomes to report to the application: all acknowledgements, and at most one failure. In a send of
     * several records, a failure is reported only if it is an outage or its record is known to be at fault. After any
     * other refusal the records are tried again, until the one at fault is found.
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
                // Building the record may wait for the cluster, so check only afterwards that sending is still
                // permitted.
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

    /**
     * Builds a delivery's record. Returns null if the delivery has a failure of its own, which holds only its group.
     */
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
            // Keep the most telling error. In a refused batch, only the record at fault gets the reason, and the others
            // get a bare KafkaException.
            failure.accumulateAndGet(
                    error,
                    (first, next) -> first == null
                                    || (first.getClass() == KafkaException.class && own.reason() == Hold.Reason.REFUSED)
                            ? error
                            : first);
            // Close the producer before it sends later records. That is needless if the callback runs on the caller's
            // thread: the client itself has then rejected the record, and nothing is queued behind it.
            if (!single && !Thread.currentThread().equals(caller)) {
                producer.abortAfter(error);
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

    /**
     * Commits the transaction, unless the send has failed. The receipt is sent only after all records are acknowledged,
     * so a partition that hangs can't leave a transaction open on the receipts topic, which every takeover must read.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // The commit fails if the receipt does.
    private void endTransaction() {
        if (failure.get() != null || producer.isBroken()) {
            // The transaction is left open, and the next takeover aborts it.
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

        /**
         * The count of splits when a record last had an outcome. It isn't reset at each check, because two splits may
         * be a long round trip apart.
         */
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
                // A client that halves its batches succeeds by itself. Closing it would only duplicate the records in
                // flight.
                if (!producer.halvesBatches()) {
                    producer.abort();
                }
            }
        }
    }
}
