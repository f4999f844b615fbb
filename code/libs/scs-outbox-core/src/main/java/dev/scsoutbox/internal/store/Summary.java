package dev.scsoutbox.internal.store;

import java.time.Instant;

/**
 * A stored message without its payload.
 *
 * @param size the bytes of its headers and payload
 * @param heldIn the held group in which it is set aside, if it is pending
 */
public record Summary(
        String id, String bindingName, String destination, Instant capturedAt, String headers, long size, long heldIn) {

    @Override
    public String toString() {
        return "Summary " + id;
    }
}
