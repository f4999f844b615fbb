package dev.scsoutbox.publish;

import dev.scsoutbox.OutboxMessageRepository;

/**
 * This relay's right to change holds. A lease alone can't give that: a relay can freeze after checking it, and move
 * messages behind its successor's back when it wakes.
 */
final class Claim {

    private final String relay;
    private boolean made;

    /** Takes a name that no other relay has. */
    Claim(String relay) {
        this.relay = relay;
    }

    String relay() {
        return relay;
    }

    /** Returns whether it had to be made, after which the lease must be checked again. */
    boolean ensure(OutboxMessageRepository store) {
        if (made) {
            return false;
        }
        store.claim(relay);
        made = true;
        return true;
    }

    /** Says that another relay may have claimed the store since. */
    void doubt() {
        made = false;
    }
}
