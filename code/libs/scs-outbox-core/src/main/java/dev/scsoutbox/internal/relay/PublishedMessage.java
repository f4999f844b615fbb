package dev.scsoutbox.internal.relay;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.store.StoredMessage;
import java.util.function.Supplier;

/**
 * A message that the broker has acknowledged.
 *
 * @param stored as the store holds it
 * @param engine the engine that wrote its payload, or {@code none}
 * @param decoded gives the message as the application sent it
 */
public record PublishedMessage(StoredMessage stored, String engine, Supplier<OutboxMessage> decoded) {

    public OutboxMessage message() {
        return decoded.get();
    }
}
