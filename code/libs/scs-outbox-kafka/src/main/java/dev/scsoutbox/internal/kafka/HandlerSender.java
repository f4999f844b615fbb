package dev.scsoutbox.internal.kafka;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.internal.binder.ChannelSender;
import dev.scsoutbox.internal.binder.Delivery;
import dev.scsoutbox.internal.binder.PrivateChannel;
import dev.scsoutbox.internal.binder.SendFailure;
import io.micrometer.observation.ObservationRegistry;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;
import org.springframework.integration.kafka.outbound.KafkaProducerMessageHandler;
import org.springframework.integration.kafka.support.KafkaSendFailureException;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.support.KafkaHeaderMapper;
import org.springframework.messaging.MessageHeaders;
import org.springframework.messaging.support.ErrorMessage;
import org.springframework.messaging.support.MessageBuilder;

/** Sends through the binder's own handler, for a binding that needs more of it than a record. */
final class HandlerSender extends ChannelSender {

    /** Takes the delivery to the header mapper, which leaves it out. */
    private static final String DELIVERY = "kafka_outboxDelivery";

    private final KafkaBinding binding;

    HandlerSender(KafkaBinding binding) {
        super(binding.output());
        this.binding = binding;
    }

    @Override
    protected PrivateChannel open(String destination) {
        binding.bootstrapServers().requireReachable();
        return super.open(destination);
    }

    @Override
    protected String destinationToBind(OutboxMessage message) {
        return binding.topicToProvision(message);
    }

    @Override
    protected void configure(PrivateChannel channel) {
        KafkaProducerMessageHandler<?, ?> handler = (KafkaProducerMessageHandler<?, ?>) channel.handler();
        handler.setHeaderMapper(new IdentifyingMapper(handler.getHeaderMapper()));
        if (handler.getKafkaTemplate().getProducerFactory() instanceof DefaultKafkaProducerFactory<?, ?> own
                && !own.transactionCapable()) {
            // A disconnect drops what is in flight, and must not wait for it.
            own.setPhysicalCloseTimeout(0);
        }
        // It would start a trace of its own.
        handler.getKafkaTemplate().setObservationRegistry(ObservationRegistry.NOOP);
        // By default each of these three prints key and payload.
        handler.setLoggingEnabled(false);
        handler.setErrorMessageStrategy((error, attributes) -> new ErrorMessage(
                error instanceof KafkaSendFailureException failed ? new DiscreetFailure(failed) : error));
        if (!binding.hasOwnProducerListener()) {
            handler.getKafkaTemplate().setProducerListener(null);
        }
    }

    @Override
    protected MessageBuilder<Object> outgoing(Delivery delivery) {
        return MessageBuilder.withPayload(delivery.message().getPayload())
                .copyHeaders(delivery.message().getHeaders())
                .setHeader(DELIVERY, delivery);
    }

    @Override
    protected SendFailure failure(RuntimeException error) {
        return KafkaFailures.classify(error);
    }

    private record IdentifyingMapper(@Nullable KafkaHeaderMapper delegate) implements KafkaHeaderMapper {

        @Override
        public void fromHeaders(MessageHeaders source, Headers target) {
            Delivery delivery = requireNonNull(source.get(DELIVERY, Delivery.class));
            if (delegate != null) {
                Map<String, Object> others = new HashMap<>(source);
                others.remove(DELIVERY);
                delegate.fromHeaders(new MessageHeaders(others), target);
            }
            RecordFactory.identify(
                    target, delivery.message().getId(), delivery.message().getDestination());
            RecordFactory.trace(target, delivery.traceHeaders());
        }

        @Override
        public void toHeaders(Headers source, Map<String, Object> target) {
            throw new UnsupportedOperationException("The relay receives nothing");
        }
    }

    /** Gives the application's error channel the message and the record, but prints neither. */
    @SuppressWarnings("OverrideThrowableToString") // The superclass prints both there.
    private static final class DiscreetFailure extends KafkaSendFailureException {

        DiscreetFailure(KafkaSendFailureException original) {
            super(requireNonNull(original.getFailedMessage()), original.getRecord(), KafkaFailures.classify(original));
        }

        @Override
        public String toString() {
            return KafkaSendFailureException.class.getName();
        }
    }
}
