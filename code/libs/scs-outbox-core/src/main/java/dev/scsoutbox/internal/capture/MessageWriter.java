package dev.scsoutbox.internal.capture;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.internal.binder.ConsumerHeaders;
import dev.scsoutbox.internal.binder.Finisher;
import dev.scsoutbox.internal.binder.Route;
import dev.scsoutbox.internal.codec.TraceContext;
import dev.scsoutbox.internal.outbox.Outbox;
import dev.scsoutbox.internal.outbox.Outboxes;
import dev.scsoutbox.internal.store.Appointment;
import dev.scsoutbox.internal.trace.MessageTracer;
import dev.scsoutbox.store.NewMessage;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.integration.IntegrationMessageHeaderAccessor;
import org.springframework.messaging.Message;
import org.springframework.messaging.MessageChannel;
import org.springframework.messaging.MessageHeaders;

/** Finishes a message's record, encodes it and stores it. */
public final class MessageWriter {

    /**
     * Headers that are not stored: those that each delivery is given anew, and Spring Integration's handles to a live
     * consumer, which no broker receives.
     */
    private static final Set<String> NOT_STORED = Set.of(
            MessageHeaders.ID,
            MessageHeaders.TIMESTAMP,
            OutboxMessage.ID_HEADER,
            OutboxMessage.DESTINATION_HEADER,
            IntegrationMessageHeaderAccessor.ACKNOWLEDGMENT_CALLBACK,
            IntegrationMessageHeaderAccessor.CLOSEABLE_RESOURCE,
            IntegrationMessageHeaderAccessor.DELIVERY_ATTEMPT,
            IntegrationMessageHeaderAccessor.SOURCE_DATA);

    private final MessageEncoder encoder;
    private final MessageSaver saver;
    private final List<ConsumerHeaders> consumerHeaders;

    private final Outboxes outboxes;

    private final List<CaptureListener> listeners;
    private final @Nullable MessageTracer tracer;

    MessageWriter(
            MessageEncoder encoder,
            MessageSaver saver,
            Outboxes outboxes,
            List<ConsumerHeaders> consumerHeaders,
            List<CaptureListener> listeners,
            @Nullable MessageTracer tracer) {
        this.encoder = encoder;
        this.saver = saver;
        this.outboxes = outboxes;
        this.consumerHeaders = consumerHeaders;
        this.listeners = listeners;
        this.tracer = tracer;
    }

    /**
     * Stores a message. {@code finisher} is the route's own, or a special one for a record that no binding has made.
     */
    public void write(Route route, Finisher finisher, Message<?> sent) {
        if (tracer == null) {
            write(route, finisher, sent, null);
            return;
        }
        MessageTracer.Span span = tracer.capture(
                route.binding().name(), finisher.chosenDestination(sent).orElseGet(route.binding()::destination));
        RuntimeException failure = null;
        try {
            write(route, finisher, sent, span.context());
        } catch (RuntimeException e) {
            failure = e;
            throw e;
        } finally {
            span.end(failure);
        }
    }

    private void write(Route route, Finisher finisher, Message<?> sent, @Nullable TraceContext trace) {
        long start = System.nanoTime();
        if (sent.getPayload() instanceof byte[] payload) {
            encoder.checkSize(payload.length);
        }
        Message<?> message = finisher.prepare(sent);
        Map<String, Object> headers = new LinkedHashMap<>(message.getHeaders());
        headers.entrySet()
                .removeIf(
                        header -> NOT_STORED.contains(header.getKey()) || header.getValue() instanceof MessageChannel);
        consumerHeaders.forEach(each -> each.makeStorable(headers));
        if (trace != null) {
            headers.keySet().removeIf(trace::replaces);
        }
        Appointment appointment = Appointment.takeFrom(headers);
        Outbox outbox = outboxes.current();
        OutboxMessage captured = new OutboxMessage(
                UUID.fromString(NewMessage.newId()),
                MessageEncoder.checkName(route.binding().name()),
                MessageEncoder.checkName(finisher.chosenDestination(message).orElseGet(route::ownDestination)),
                Instant.now(),
                headers,
                message.getPayload());
        saver.save(
                outbox,
                encoder.encode(outbox, route, finisher, captured, headers, trace, appointment != null),
                appointment);
        long nanos = System.nanoTime() - start;
        listeners.forEach(listener -> listener.captured(outbox, nanos));
    }
}
