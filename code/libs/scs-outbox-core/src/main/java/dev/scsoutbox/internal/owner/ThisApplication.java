package dev.scsoutbox.internal.owner;

import dev.scsoutbox.internal.store.SharedState;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The facts about this application that decide whether it owns an outbox. */
public final class ThisApplication {

    private final String name;
    private final boolean publishes;
    private volatile Map<String, String> outputs = Map.of();
    private volatile Set<String> destinations = Set.of();

    ThisApplication(String name, boolean publishes) {
        this.name = name;
        this.publishes = publishes;
    }

    /**
     * Notes the declared outputs. {@code declared} has each binding's configured destination, and {@code onBrokers} has
     * the names of those destinations at their brokers.
     */
    public void declare(Map<String, String> declared, Set<String> onBrokers) {
        outputs = declared;
        destinations = onBrokers;
    }

    /** The topics and exchanges of its declared outputs. */
    public Set<String> destinations() {
        return destinations;
    }

    public Ownership ownershipOf(@Nullable SharedState state) {
        return new Ownership(state, name, publishes, () -> outputs);
    }
}
