package dev.scsoutbox.internal.relay;

import dev.scsoutbox.OutboxMessageRepository;
import org.jspecify.annotations.Nullable;

/**
 * This relay's right to change holds. A lease alone can't give that: a relay can freeze after checking it, and move
 * messages behind its successor's back when it wakes. A lost claim also shows that a lock which can't tell its owners
 * apart has been granted twice.
 */
final class Claim {

    private enum State {
        OPEN,
        MADE,
        LOST
    }

    private final String relay;
    private State state = State.OPEN;

    /** Takes a name that no other relay has. */
    Claim(String relay) {
        this.relay = relay;
    }

    String relay() {
        return relay;
    }

    /** Returns whether it had to be made, after which the lease must be checked again. */
    boolean ensure(OutboxMessageRepository store) {
        if (state != State.OPEN) {
            return false;
        }
        store.claim(relay);
        state = State.MADE;
        return true;
    }

    /** Throws unless what was read before this call is free of another relay's changes to holds. */
    void check(OutboxMessageRepository store) {
        store.checkClaim(relay);
    }

    /** Takes the store's latest claimant, or null for an unknown other. */
    void seen(@Nullable String claimant) {
        if (state == State.MADE && !relay.equals(claimant)) {
            state = State.LOST;
        }
    }

    boolean isLost() {
        return state == State.LOST;
    }

    void reset() {
        state = State.OPEN;
    }
}
