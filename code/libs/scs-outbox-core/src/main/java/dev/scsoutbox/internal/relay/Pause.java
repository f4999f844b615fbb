package dev.scsoutbox.internal.relay;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The wait after a failure of the store, which grows until something succeeds. */
final class Pause {
    private final RelayParts parts;
    private int failures;
    private long until;

    Pause(RelayParts parts) {
        this.parts = parts;
    }

    /** Returns the result of finished work. If the work failed, the result is empty and a wait begins. */
    <T> Optional<T> after(CompletableFuture<T> done) {
        Optional<T> result = parts.result(done);
        if (result.isPresent()) {
            failures = 0;
        } else {
            begin();
        }
        return result;
    }

    void begin() {
        until = parts.clock().nanos() + parts.backoff().after(++failures).toNanos();
    }

    void reset() {
        failures = 0;
    }

    long until() {
        return until;
    }

    boolean isOver() {
        return parts.clock().nanos() >= until;
    }
}
