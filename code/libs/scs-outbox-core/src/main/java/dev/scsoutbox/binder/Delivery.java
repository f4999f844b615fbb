package dev.scsoutbox.binder;

import dev.scsoutbox.OutboxMessage;

/** One attempt to publish a message. */
public final class Delivery {

    private final OutboxMessage message;
    private final long position;
    private final Route route;
    private volatile boolean acknowledged;

    public Delivery(OutboxMessage message, long position, Route route) {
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

    public Route route() {
        return route;
    }

    /** Says that the broker has stored the message durably, so that it may leave the outbox. */
    public void acknowledge() {
        acknowledged = true;
    }

    public boolean isAcknowledged() {
        return acknowledged;
    }
}
