package dev.scsoutbox.internal.binder;

import dev.scsoutbox.OutboxMessage;
import java.util.Map;

/** One attempt to publish a message. */
public final class Delivery {

    private final OutboxMessage message;
    private final long position;
    private final Object group;
    private final Route route;
    private Map<String, String> traceHeaders = Map.of();
    private volatile boolean acknowledged;

    public Delivery(OutboxMessage message, long position, Object group, Route route) {
        this.group = group;
        this.message = message;
        this.position = position;
        this.route = route;
    }

    public OutboxMessage message() {
        return message;
    }

    /** The message's position in the store, the same on every attempt. */
    public long position() {
        return position;
    }

    /** Equal for the messages that must keep their order. */
    public Object group() {
        return group;
    }

    public Route route() {
        return route;
    }

    /** What the record must carry besides the message's headers, whatever the binding's header patterns say. */
    public Map<String, String> traceHeaders() {
        return traceHeaders;
    }

    public void setTraceHeaders(Map<String, String> traceHeaders) {
        this.traceHeaders = traceHeaders;
    }

    /** Says that the broker has stored the message durably, so that it may leave the outbox. */
    public void acknowledge() {
        acknowledged = true;
    }

    public boolean isAcknowledged() {
        return acknowledged;
    }
}
