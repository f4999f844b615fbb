package dev.scsoutbox.publish;

import dev.scsoutbox.OutboxMessage;

/**
 * Hears of each message after the broker has acknowledged it. It is called for several destinations at a time, and a slow call delays its own destination. An
 * exception is logged and never causes a resend.
 */
@FunctionalInterface
public interface OutboxMessagePublisherInterceptor {

    /** Is called once for each delivery, in the order of its destination. */
    void postSend(OutboxMessage message);
}
