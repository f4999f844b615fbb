package dev.scsoutbox.inbox;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import org.springframework.kafka.support.Acknowledgment;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.messaging.Message;
import org.springframework.messaging.MessageChannel;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.transaction.TransactionStatus;

/** Delays a function's manual acknowledgement, so that Kafka gets it only after the transaction has committed. */
final class DeferredAcknowledgment implements Acknowledgment {

    static final String HEADER = KafkaHeaders.ACKNOWLEDGMENT;

    private final Acknowledgment real;
    private boolean wanted;
    private boolean committed;
    private boolean rejected;

    DeferredAcknowledgment(Message<?> message) {
        this.real = requireNonNull(message.getHeaders().get(HEADER, Acknowledgment.class));
    }

    void deliver(Message<?> message, MessageChannel function, TransactionStatus status) {
        function.send(
                MessageBuilder.fromMessage(message).setHeader(HEADER, this).build());
        // Kafka will deliver a rejected message again. Roll back its id, so that it isn't then taken for a duplicate.
        if (isRejected()) {
            status.setRollbackOnly();
        }
    }

    @Override
    public synchronized void acknowledge() {
        wanted = true;
        if (committed) {
            real.acknowledge();
        }
    }

    @Override
    public synchronized void nack(Duration sleep) {
        real.nack(sleep);
        rejected = true;
    }

    /** A batch commits as a whole, so to acknowledge a part of it is to acknowledge all. */
    @Override
    public void acknowledge(int index) {
        acknowledge();
    }

    /**
     * Rejects the whole batch. The work on the records before the index is rolled back too, so they must be delivered
     * again.
     */
    @Override
    public synchronized void nack(int index, Duration sleep) {
        real.nack(0, sleep);
        rejected = true;
    }

    @Override
    public boolean isOutOfOrderCommit() {
        return real.isOutOfOrderCommit();
    }

    private synchronized boolean isRejected() {
        return rejected;
    }

    /**
     * Called when the transaction has ended, to pass on the function's acknowledgement. If the function was not called,
     * because all records were duplicates, this acknowledges them in its place.
     */
    synchronized void finish(boolean processed) {
        committed = !rejected;
        if (committed && (wanted || !processed)) {
            real.acknowledge();
        }
    }
}
