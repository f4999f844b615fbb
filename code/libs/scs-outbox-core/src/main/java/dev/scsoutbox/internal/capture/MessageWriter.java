package dev.scsoutbox.internal.capture;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.internal.binder.Finisher;
import dev.scsoutbox.internal.binder.Leeway;
import dev.scsoutbox.internal.binder.Route;
import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.internal.codec.BrokerRecord;
import dev.scsoutbox.internal.codec.MessageCodec;
import dev.scsoutbox.internal.codec.Origin;
import dev.scsoutbox.internal.codec.TraceContext;
import dev.scsoutbox.internal.config.OutboxProperties;
import dev.scsoutbox.internal.outbox.Outbox;
import dev.scsoutbox.internal.outbox.Outboxes;
import dev.scsoutbox.internal.store.Appointment;
import dev.scsoutbox.internal.trace.MessageTracer;
import dev.scsoutbox.store.NewMessage;
import java.time.Instant;
import java.util.ArrayList;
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
import org.springframework.util.unit.DataSize;

/** Finishes a message's record, encodes it and stores it. */
public final class MessageWriter {

    /** Handles to a live consumer or channel, which no broker receives, and what each delivery gets anew. */
    private static final Set<String> NOT_STORED = Set.of(
            MessageHeaders.ID,
            MessageHeaders.TIMESTAMP,
            OutboxMessage.ID_HEADER,
            OutboxMessage.DESTINATION_HEADER,
            IntegrationMessageHeaderAccessor.ACKNOWLEDGMENT_CALLBACK,
            IntegrationMessageHeaderAccessor.CLOSEABLE_RESOURCE,
            IntegrationMessageHeaderAccessor.DELIVERY_ATTEMPT,
            IntegrationMessageHeaderAccessor.SOURCE_DATA,
            "amqp_channel",
            "amqp_raw_message",
            "kafka_acknowledgment",
            "kafka_batchConvertedHeaders",
            "kafka_consumer",
            "kafka_data",
            "kafka_nativeHeaders");

    private final MessageSaver saver;
    private final MessageCodec codec;
    private final Outboxes outboxes;
    private final DataSize maxSize;
    private final boolean forCdc;
    private final boolean keepsPayloads;
    private final Leeway leeway;
    private final List<CaptureListener> listeners;
    private final @Nullable MessageTracer tracer;

    /** {@code keepsPayloads} says whether anything in the application looks at a payload after its capture. */
    MessageWriter(
            MessageSaver saver,
            MessageCodec codec,
            Outboxes outboxes,
            OutboxProperties properties,
            boolean keepsPayloads,
            List<CaptureListener> listeners,
            @Nullable MessageTracer tracer) {
        this.tracer = tracer;
        this.saver = saver;
        this.codec = codec;
        this.outboxes = outboxes;
        this.maxSize = properties.maxMessageSize();
        this.forCdc = properties.cdc().capture();
        this.keepsPayloads = keepsPayloads;
        this.leeway = forCdc ? Leeway.NONE : new Leeway(true, codec::isForTheUsersEngine);
        this.listeners = listeners;
    }

    /** Takes the route's own finisher, or one for a record that no binding has made. */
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
            checkSize(payload.length);
        }
        Message<?> message = finisher.prepare(sent);
        Map<String, Object> headers = new LinkedHashMap<>(message.getHeaders());
        headers.entrySet()
                .removeIf(
                        header -> NOT_STORED.contains(header.getKey()) || header.getValue() instanceof MessageChannel);
        // RabbitMQ's client leaves a long text in a class of its own, which it would send as any other text.
        headers.replaceAll(
                (name, value) -> value != null && value.getClass().getName().endsWith("$ByteArrayLongString")
                        ? value.toString()
                        : value);
        if (trace != null) {
            headers.keySet().removeIf(trace::replaces);
        }
        Appointment appointment = Appointment.takeFrom(headers);
        Outbox outbox = outboxes.current();
        OutboxMessage captured = new OutboxMessage(
                UUID.fromString(NewMessage.newId()),
                checkName(route.binding().name()),
                checkName(finisher.chosenDestination(message).orElseGet(route::ownDestination)),
                Instant.now(),
                headers,
                message.getPayload());
        saver.save(outbox, encode(outbox, route, finisher, captured, headers, trace, appointment != null), appointment);
        long nanos = System.nanoTime() - start;
        listeners.forEach(listener -> listener.captured(outbox, nanos));
    }

    private NewMessage encode(
            Outbox outbox,
            Route route,
            Finisher finisher,
            OutboxMessage message,
            Map<String, Object> headers,
            @Nullable TraceContext trace,
            boolean scheduled) {
        List<String> needs = new ArrayList<>(outbox.ownership().beforeSend());
        BrokerRecord record = finisher.finish(message, leeway);
        String destination = message.getDestination();
        if (record != null) {
            needs.addAll(finisher.needs(record));
            destination = checkName(record.destination());
            headers.keySet().removeIf(finisher::isScaffolding);
        }
        // A scheduled message may fall due after the application has switched to CDC.
        boolean fitsCdc = forCdc || (scheduled && record != null && finisher.needsNoRelay(record));
        Origin origin = new Origin(
                route.binding().binderName(),
                route.binding().declared(),
                !destination.equals(route.ownDestination()),
                fitsCdc,
                needs);
        MessageCodec.Encoded encoded = record != null
                ? codec.encode(headers, message.getPayload(), record, origin, trace, keepsPayloads)
                : codec.encode(headers, message.getPayload(), origin, trace);
        checkSize((long) encoded.headers().length() + encoded.payload().length);
        return new NewMessage(
                message.getId().toString(),
                message.getBindingName(),
                destination,
                encoded.headers(),
                encoded.payload());
    }

    private void checkSize(long bytes) {
        if (bytes > maxSize.toBytes()) {
            throw SendFailure.refused(
                    "Its %d bytes are over scs-outbox.max-message-size, which is %d. Send less, or raise the limit."
                            .formatted(bytes, maxSize.toBytes()));
        }
    }

    private static String checkName(String name) {
        if (name.length() > NewMessage.MAX_NAME_LENGTH) {
            throw SendFailure.refused("The names of a binding and its destination can have at most %d characters."
                    .formatted(NewMessage.MAX_NAME_LENGTH));
        }
        return name;
    }
}
