package dev.scsoutbox.internal.owner;

import dev.scsoutbox.internal.store.SharedState;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What this application brings to the question of who owns an outbox. */
public final class ThisApplication {

    private final String name;
    private final boolean publishes;
    private volatile Map<String, String> outputs = Map.of();

    ThisApplication(String name, boolean publishes) {
        this.name = name;
        this.publishes = publishes;
    }

    /** Takes its declared outputs, with their destinations. */
    public void declare(Map<String, String> declared) {
        outputs = declared;
    }

    public Ownership ownershipOf(@Nullable SharedState state) {
        return new Ownership(state, name, publishes, () -> outputs);
    }
}
