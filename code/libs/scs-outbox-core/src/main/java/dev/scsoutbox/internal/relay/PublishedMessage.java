package dev.scsoutbox.internal.relay;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.internal.binder.Delivery;
import dev.scsoutbox.store.StoredMessage;

/**
 * A message that the broker has acknowledged.
 *
 * @param stored as the store holds it
 * @param engine the engine that wrote its payload, or {@code none}
 * @param delivery the attempt that succeeded
 */
public record PublishedMessage(StoredMessage stored, String engine, Delivery delivery) {

    /** As the application sent it. */
    public OutboxMessage message() {
        return delivery.message();
    }
}
