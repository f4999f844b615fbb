package dev.scsoutbox.internal.capture;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.internal.binder.Route;
import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.internal.codec.MessageCodec;
import dev.scsoutbox.internal.codec.TraceContext;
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
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.util.unit.DataSize;

/** Checks a message, encodes it and stores it. */
final class MessageWriter {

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

    private final OutboxMessageRepository repository;
    private final MessageCodec codec;
    private final DataSize maxSize;
    private final List<CaptureListener> listeners;
    private final @Nullable MessageTracer tracer;

    MessageWriter(
            OutboxMessageRepository repository,
            MessageCodec codec,
            DataSize maxSize,
            List<CaptureListener> listeners,
            @Nullable MessageTracer tracer) {
        this.tracer = tracer;
        this.repository = repository;
        this.codec = codec;
        this.maxSize = maxSize;
        this.listeners = listeners;
    }

    void write(Route route, @Nullable String binder, Message<?> sent) {
        if (tracer == null) {
            write(route, binder, sent, null);
            return;
        }
        MessageTracer.Span span =
                tracer.capture(route.binding().name(), route.binding().destination());
        RuntimeException failure = null;
        try {
            write(route, binder, sent, span.context());
        } catch (RuntimeException e) {
            failure = e;
            throw e;
        } finally {
            span.end(failure);
        }
    }

    private void write(Route route, @Nullable String binder, Message<?> sent, @Nullable TraceContext trace) {
        long start = System.nanoTime();
        if (sent.getPayload() instanceof byte[] payload) {
            checkSize(payload.length);
        }
        Message<?> message = route.prepare(sent);
        Map<String, Object> headers = new LinkedHashMap<>(message.getHeaders());
        headers.entrySet()
                .removeIf(
                        header -> NOT_STORED.contains(header.getKey()) || header.getValue() instanceof MessageChannel);
        // RabbitMQ's client leaves a long text in a class of its own, which it would send as any other text.
        headers.replaceAll(
                (name, value) -> value != null && value.getClass().getName().endsWith("$ByteArrayLongString")
                        ? value.toString()
                        : value);
        MessageCodec.Encoded encoded = codec.encode(headers, message.getPayload(), binder, trace);
        checkSize((long) encoded.headers().length() + encoded.payload().length);
        String id = NewMessage.newId();
        String binding = checkName(route.binding().name());
        String destination = checkName(route.destination(message));
        byte[] record = route.recordWriter()
                .map(writer -> {
                    if (trace != null) {
                        headers.keySet().removeIf(trace::replaces);
                    }
                    return writer.write(
                            new OutboxMessage(
                                    UUID.fromString(id),
                                    binding,
                                    destination,
                                    Instant.now(),
                                    headers,
                                    message.getPayload()),
                            trace != null ? trace.headers() : Map.of());
                })
                .orElse(null);
        boolean committed =
                save(new NewMessage(id, binding, destination, encoded.headers(), encoded.payload(), record));
        long nanos = System.nanoTime() - start;
        listeners.forEach(listener -> listener.captured(nanos, committed));
    }

    private boolean save(NewMessage message) {
        try {
            repository.save(message);
            return false;
        } catch (IllegalTransactionStateException e) {
            if (!FunctionResults.isBeingSent()) {
                throw e;
            }
            repository.saveAndCommit(message);
            return true;
        }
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
