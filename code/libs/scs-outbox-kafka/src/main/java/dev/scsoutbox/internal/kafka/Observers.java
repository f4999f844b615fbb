package dev.scsoutbox.internal.kafka;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.internal.binder.PrivateChannel;
import dev.scsoutbox.internal.binder.PrivateChannels;
import dev.scsoutbox.internal.errors.ErrorText;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.integration.kafka.outbound.KafkaProducerMessageHandler;
import org.springframework.integration.kafka.support.KafkaSendFailureException;
import org.springframework.kafka.support.ProducerListener;
import org.springframework.kafka.support.SendResult;
import org.springframework.messaging.support.ErrorMessage;
import org.springframework.util.StringUtils;

/**
 * Reports a send's outcome to everything that a direct send would report it to: interceptors, a
 * {@code ProducerListener}, and the binding's channels.
 */
final class Observers {

    private final KafkaBinding binding;
    private final Interceptors interceptors;
    private final boolean needsHandler;
    private final @Nullable ProducerListener<byte[], byte[]> listener;
    private final PrivateChannels channels;
    private final AtomicBoolean warned = new AtomicBoolean();

    Observers(KafkaBinding binding, Interceptors interceptors) {
        this.binding = binding;
        this.interceptors = interceptors;
        this.needsHandler = binding.output().handlesErrors()
                || binding.hasHandlerCustomizer()
                || StringUtils.hasText(binding.extension().getRecordMetadataChannel());
        this.listener = binding.ownProducerListener();
        this.channels = new PrivateChannels(this::open);
    }

    boolean exist() {
        return needsHandler || listener != null || !interceptors.isEmpty();
    }

    /**
     * Whether a binding must be opened to report outcomes. The binder's channels for errors and metadata exist only
     * while it is open.
     */
    boolean needsHandler() {
        return needsHandler;
    }

    PrivateChannels channels() {
        return channels;
    }

    /**
     * {@code bound} is the topic whose binding is open, or null. An observer that throws doesn't change the record's
     * outcome.
     */
    void tell(Outcome outcome, @Nullable String bound) {
        interceptors.onAcknowledgement(outcome);
        try {
            KafkaProducerMessageHandler<byte[], byte[]> handler =
                    needsHandler && bound != null ? handlerOf(channels.get(bound)) : null;
            ProducerListener<byte[], byte[]> present =
                    handler != null ? KafkaBinding.listenerOf(handler.getKafkaTemplate()) : listener;
            Exception error = outcome.error();
            if (present != null && error != null) {
                present.onError(outcome.record(), outcome.metadata(), error);
            } else if (present != null) {
                present.onSuccess(outcome.record(), requireNonNull(outcome.metadata()));
            }
            if (handler != null) {
                handler.processSendResult(
                        outcome.delivery().message(),
                        outcome.record(),
                        error != null
                                ? CompletableFuture.failedFuture(error)
                                : CompletableFuture.completedFuture(
                                        new SendResult<>(outcome.record(), requireNonNull(outcome.metadata()))),
                        KafkaBinding.successChannelOf(handler));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | RuntimeException e) {
            if (!warned.getAndSet(true)) {
                LogFactory.getLog(Observers.class)
                        .warn("A listener of %s threw. This is logged once: %s"
                                .formatted(binding.output(), ErrorText.of(e)));
            }
        }
    }

    private PrivateChannel open(String topic) {
        binding.bootstrapServers().requireReachable();
        PrivateChannel channel = PrivateChannel.open(binding.output(), topic);
        KafkaProducerMessageHandler<byte[], byte[]> handler = handlerOf(channel);
        handler.setSync(false);
        // The default error message would print the key and the payload.
        handler.setErrorMessageStrategy((error, attributes) -> new ErrorMessage(
                error instanceof KafkaSendFailureException failed ? new DiscreetFailure(failed) : error));
        return channel;
    }

    @SuppressWarnings("unchecked") // The Kafka binder made it.
    private static KafkaProducerMessageHandler<byte[], byte[]> handlerOf(PrivateChannel channel) {
        return (KafkaProducerMessageHandler<byte[], byte[]>) channel.handler();
    }

    /** Gives the application's error channel the message, the record and Kafka's exception, but prints neither of the first two. */
    @SuppressWarnings("OverrideThrowableToString") // The superclass prints both there.
    private static final class DiscreetFailure extends KafkaSendFailureException {

        DiscreetFailure(KafkaSendFailureException original) {
            super(
                    requireNonNull(original.getFailedMessage()),
                    original.getRecord(),
                    requireNonNull(original.getCause()));
        }

        @Override
        public String toString() {
            return KafkaSendFailureException.class.getName();
        }
    }
}
