package dev.scsoutbox.internal.binder;

import java.time.Duration;
import java.util.Optional;

/** Creates a binding's destination, as its binder would. */
public interface Provisioner {

    /** Contacts the broker, and returns the partition count that the binder then uses. */
    int provision();

    /** Whether even a destination that isn't partitioned must exist before its first message, since no relay will create it. */
    default boolean isNeededAhead() {
        return false;
    }

    /** How often to provision it again, for a binding that depends on its destination's partition count. */
    default Optional<Duration> interval() {
        return Optional.empty();
    }
}
