package dev.scsoutbox.internal.relay;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.store.StoredMessage;

/**
 * A message that the broker has acknowledged.
 *
 * @param stored as the store holds it
 * @param engine the engine that wrote its payload, or {@code none}
 * @param message as it was sent
 */
public record PublishedMessage(StoredMessage stored, String engine, OutboxMessage message) {}
