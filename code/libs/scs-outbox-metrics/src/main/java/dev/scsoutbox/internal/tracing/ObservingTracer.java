package dev.scsoutbox.internal.tracing;

import dev.scsoutbox.internal.codec.TraceContext;
import dev.scsoutbox.internal.errors.ErrorText;
import dev.scsoutbox.internal.trace.MessageTracer;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.observation.transport.Kind;
import io.micrometer.observation.transport.ReceiverContext;
import io.micrometer.tracing.handler.TracingObservationHandler;
import io.micrometer.tracing.propagation.Propagator;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Makes the observations, with the keys of OpenTelemetry's messaging conventions. Observations call the application's
 * handlers. If a handler fails, the span is lost, but the message is not affected.
 */
final class ObservingTracer implements MessageTracer {

    private final ObservationRegistry registry;
    private final Propagator propagator;
    private final AtomicBoolean warned = new AtomicBoolean();

    ObservingTracer(ObservationRegistry registry, Propagator propagator) {
        this.registry = registry;
        this.propagator = propagator;
    }

    @Override
    public MessageTracer.Span capture(String binding, String destination) {
        return start(() -> Observation.createNotStarted("outbox.capture", registry), "create", binding, destination);
    }

    @Override
    public MessageTracer.Span publish(String id, String binding, String destination, TraceContext stored) {
        // A ReceiverContext is used for this send, because only that kind takes its parent span from stored headers.
        ReceiverContext<Map<String, String>> context = new ReceiverContext<>(Map::get, Kind.PRODUCER);
        context.setCarrier(stored.headers());
        return start(
                () -> Observation.createNotStarted("outbox.publish", () -> context, registry)
                        .highCardinalityKeyValue("messaging.message.id", id),
                "send",
                binding,
                destination);
    }

    private MessageTracer.Span start(
            Supplier<Observation> unstarted, String operation, String binding, String destination) {
        try {
            Observation observation = unstarted
                    .get()
                    .lowCardinalityKeyValue("messaging.operation.type", operation)
                    .lowCardinalityKeyValue("messaging.destination.name", destination)
                    .lowCardinalityKeyValue("spring.cloud.stream.binding", binding)
                    .start();
            return new Started(observation, contextOf(observation));
        } catch (RuntimeException | LinkageError | AssertionError e) {
            warn(e);
            return new Started(Observation.NOOP, null);
        }
    }

    private @Nullable TraceContext contextOf(Observation observation) {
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

    private void warn(Throwable error) {
        if (!warned.getAndSet(true)) {
            LogFactory.getLog(ObservingTracer.class)
                    .warn("Tracing failed, so messages may go out without their spans. This is logged once: "
                            + ErrorText.of(error));
        }
    }

    private final class Started implements MessageTracer.Span {

        private final Observation observation;
        private final @Nullable TraceContext context;

        Started(Observation observation, @Nullable TraceContext context) {
            this.observation = observation;
            this.context = context;
        }

        @Override
        public @Nullable TraceContext context() {
            return context;
        }

        @Override
        public void end(@Nullable Throwable failure) {
            try {
                if (failure != null) {
                    observation.error(failure);
                }
                observation.stop();
            } catch (RuntimeException | LinkageError | AssertionError e) {
                warn(e);
            }
        }
    }
}
