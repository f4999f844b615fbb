package dev.scsoutbox.inbox;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.kafka.support.Acknowledgment;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.messaging.Message;
import org.springframework.messaging.MessageChannel;
import org.springframework.messaging.support.MessageBuilder;

/** Keeps a function's own acknowledgement from Kafka until the transaction has committed. */
final class DeferredAcknowledgment implements Acknowledgment {

    static final String HEADER = KafkaHeaders.ACKNOWLEDGMENT;

    private final Acknowledgment real;
    private boolean wanted;
    private boolean committed;
    private boolean rejected;

    private DeferredAcknowledgment(Acknowledgment real) {
        this.real = real;
    }

    static boolean process(Message<?> message, Inbox inbox, @Nullable InboxKey key, MessageChannel function) {
        DeferredAcknowledgment deferred =
                new DeferredAcknowledgment(requireNonNull(message.getHeaders().get(HEADER, Acknowledgment.class)));
        boolean processed = inbox.process(key, status -> {
            function.send(MessageBuilder.fromMessage(message)
                    .setHeader(HEADER, deferred)
                    .build());
            // Kafka will deliver it again, and that must not be taken for a duplicate.
            if (deferred.isRejected()) {
                status.setRollbackOnly();
            }
        });
        deferred.finish(processed);
        return processed;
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

    @Override
    public boolean isOutOfOrderCommit() {
        return real.isOutOfOrderCommit();
    }

    private synchronized boolean isRejected() {
        return rejected;
    }

    private synchronized void finish(boolean processed) {
        committed = !rejected;
        if (committed && (wanted || !processed)) {
            real.acknowledge();
        }
    }
}
