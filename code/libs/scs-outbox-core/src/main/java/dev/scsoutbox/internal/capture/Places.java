package dev.scsoutbox.internal.capture;

import java.util.Optional;

/**
 * Tells whether the current send is in a place where a framework would swallow its exception. Such a send is allowed
 * without a transaction.
 */
public interface Places {

    /** {@code scope} is the kind of place, as the meter's tag shows it, and {@code name} identifies the place. */
    record Place(String scope, String name) {}

    Optional<Place> current();
}
