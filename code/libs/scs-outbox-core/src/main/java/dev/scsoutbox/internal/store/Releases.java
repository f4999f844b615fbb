package dev.scsoutbox.internal.store;

import java.time.Instant;

/**
 * Stores operators' releases. A release lets a destination's messages that were captured up to a given time go out
 * under the publisher's present settings.
 */
public record Releases(SharedState state) {

    private static final String KIND = "released";

    public Instant upTo(String destination) {
        return state.get(KIND, destination).map(Instant::parse).orElse(Instant.MIN);
    }

    public void release(String destination, Instant upTo) {
        state.put(KIND, destination, upTo.toString());
    }
}
