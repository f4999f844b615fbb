package dev.scsoutbox.store;

import java.time.Instant;

/** A message as the store holds it, not yet decoded. */
public record StoredMessage(
        long position,
        String id,
        String bindingName,
        String destination,
        Instant capturedAt,
        String headers,
        byte[] payload) {

    @Override
    public String toString() {
        return "StoredMessage " + id;
    }
}
