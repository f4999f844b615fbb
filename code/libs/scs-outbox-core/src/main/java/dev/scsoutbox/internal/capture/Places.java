package dev.scsoutbox.internal.capture;

import java.util.Optional;

/** Tells when a send is made in a place where a framework would swallow its exception, and so needs no transaction. */
public interface Places {

    /** A kind of place, as the meter's tag has it, and the name of one. */
    record Place(String scope, String name) {}

    Optional<Place> current();
}
