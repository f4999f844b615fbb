package dev.scsoutbox;

import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import org.springframework.messaging.Message;
import org.springframework.messaging.MessageHeaders;

/** A message that was read from the outbox. Its {@code toString} shows neither payload nor headers. */
public final class OutboxMessage implements Message<Object> {

    /** The header that carries {@link #getId() the id} on every published record, as UTF-8 text. */
    public static final String ID_HEADER = "scs-outbox-id";

    /** The header that carries {@link #getDestination() the destination} on every published record, as UTF-8 text. */
    public static final String DESTINATION_HEADER = "scs-outbox-destination";

    /** The header that schedules a message: an {@link Instant}, or ISO-8601 text with an offset. It is not published. */
    public static final String DELIVER_AT_HEADER = "scs-outbox-deliver-at";

    /** The header that gives a scheduled message a name to cancel it by: text of up to 256 characters. It is not published. */
    public static final String NAME_HEADER = "scs-outbox-name";

    private final UUID id;
    private final String bindingName;
    private final String destination;
    private final Instant capturedAt;
    private final MessageHeaders headers;
    private final Object payload;

    /** Copies the headers, and gives them the id and the time of capture as {@code id} and {@code timestamp}. */
    public OutboxMessage(
            UUID id,
            String bindingName,
            String destination,
            Instant capturedAt,
            Map<String, Object> headers,
            Object payload) {
        this.id = id;
        this.bindingName = bindingName;
        this.destination = destination;
        this.capturedAt = capturedAt;
        this.headers = new StableHeaders(headers, id, capturedAt);
        this.payload = payload;
    }

    /** The same on every redelivery. */
    public UUID getId() {
        return id;
    }

    /** The binding that it was sent to. */
    public String getBindingName() {
        return bindingName;
    }

    /** The topic or exchange. */
    public String getDestination() {
        return destination;
    }

    /** When the message was stored, by the database's clock in SQL. It plays no part in ordering. */
    public Instant getCapturedAt() {
        return capturedAt;
    }

    @Override
    public MessageHeaders getHeaders() {
        return headers;
    }

    /** The payload as the binder receives it: bytes, unless the binding uses native encoding. */
    @Override
    public Object getPayload() {
        return payload;
    }

    @Override
    public String toString() {
        return "OutboxMessage " + id;
    }

    /** Has the same {@code id} and {@code timestamp} each time that the row is read. */
    private static final class StableHeaders extends MessageHeaders {

        StableHeaders(Map<String, Object> headers, UUID id, Instant capturedAt) {
            super(headers, id, capturedAt.toEpochMilli());
        }
    }
}
