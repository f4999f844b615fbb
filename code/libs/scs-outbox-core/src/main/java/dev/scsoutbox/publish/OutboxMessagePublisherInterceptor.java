package dev.scsoutbox.publish;

import dev.scsoutbox.OutboxMessage;

/**
 * Hears of each message after the broker has acknowledged it. It runs on the relay's thread, so it should be quick. An
 * exception is logged and never causes a resend.
 */
@FunctionalInterface
public interface OutboxMessagePublisherInterceptor {

    void postSend(OutboxMessage message);
}
