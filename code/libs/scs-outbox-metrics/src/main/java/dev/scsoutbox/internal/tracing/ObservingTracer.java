package dev.scsoutbox.internal.tracing;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.internal.codec.TraceContext;
import dev.scsoutbox.internal.trace.MessageTracer;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.observation.transport.Kind;
import io.micrometer.observation.transport.ReceiverContext;
import io.micrometer.tracing.handler.TracingObservationHandler;
import io.micrometer.tracing.propagation.Propagator;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes the observations, with the keys of OpenTelemetry's messaging conventions. */
record ObservingTracer(ObservationRegistry registry, Propagator propagator) implements MessageTracer {

    @Override
    public MessageTracer.Span capture(String binding, String destination) {
        return start(Observation.createNotStarted("outbox.capture", registry), "create", binding, destination);
    }

    @Override
    public MessageTracer.Span publish(OutboxMessage message, TraceContext stored) {
        // Only a receiver's observation takes its parent from a carrier.
        ReceiverContext<Map<String, String>> context = new ReceiverContext<>(Map::get, Kind.PRODUCER);
        context.setCarrier(stored.headers());
        Observation observation = Observation.createNotStarted("outbox.publish", () -> context, registry)
                .highCardinalityKeyValue("messaging.message.id", message.getId().toString());
        return start(observation, "send", message.getBindingName(), message.getDestination());
    }

    private MessageTracer.Span start(Observation observation, String operation, String binding, String destination) {
        return new Started(
                observation
                        .lowCardinalityKeyValue("messaging.operation.type", operation)
                        .lowCardinalityKeyValue("messaging.destination.name", destination)
                        .lowCardinalityKeyValue("spring.cloud.stream.binding", binding)
                        .start(),
                propagator);
    }

    private record Started(Observation observation, Propagator propagator) implements MessageTracer.Span {

        @Override
        public @Nullable TraceContext context() {
            TracingObservationHandler.TracingContext tracing =
                    observation.getContextView().get(TracingObservationHandler.TracingContext.class);
            if (tracing == null || tracing.getSpan() == null) {
                return null;
            }
            Map<String, String> headers = new HashMap<>();
            propagator.inject(tracing.getSpan().context(), headers, (carrier, name, value) -> headers.put(name, value));
            return headers.isEmpty()
                    ? null
                    : new TraceContext(tracing.getSpan().context().traceId(), headers);
        }

        @Override
        public void end(@Nullable Throwable failure) {
            if (failure != null) {
                observation.error(failure);
            }
            observation.stop();
        }
    }
}
