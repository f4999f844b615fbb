package dev.scsoutbox.inbox;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import org.springframework.kafka.support.Acknowledgment;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.messaging.Message;
import org.springframework.messaging.MessageChannel;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.transaction.TransactionStatus;

/** Keeps a function's own acknowledgement from Kafka until the transaction has committed. */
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
        // Kafka will deliver it again, and that must not be taken for a duplicate.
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

    /** The records before the index are rolled back too, so they must come again. */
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

    /** Called when the transaction has ended. What the function never saw is acknowledged for it. */
    synchronized void finish(boolean processed) {
        committed = !rejected;
        if (committed && (wanted || !processed)) {
            real.acknowledge();
        }
    }
}
