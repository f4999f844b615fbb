package dev.scsoutbox.internal.store;

import java.time.Instant;

/** A stored message without its payload; {@code size} counts headers and payload. */
public record Summary(
        String id, String bindingName, String destination, Instant capturedAt, String headers, long size) {

    @Override
    public String toString() {
        return "Summary " + id;
    }
}
