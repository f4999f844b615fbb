package dev.scsoutbox.internal.relay;

import dev.scsoutbox.internal.outbox.Outbox;
import java.util.Optional;
import org.springframework.context.Lifecycle;

/** This instance's relays, if it publishes. */
public interface LocalRelay extends Lifecycle {

    /** Whether it holds the outbox's lock. */
    boolean isActive(Outbox outbox);

    /** Whether this instance's properties pause the destination. */
    boolean isPaused(String destination);

    /** Makes the outbox's relay look for work in the store now. */
    void wake(Outbox outbox);

    /** This instance's host, and a random name that tells it apart from other instances on that host. */
    String instance();

    /** Returns and resets the count of published messages for the destination that has waited longest for that. */
    Optional<Tally.Count> takePublished(Outbox outbox);
}
