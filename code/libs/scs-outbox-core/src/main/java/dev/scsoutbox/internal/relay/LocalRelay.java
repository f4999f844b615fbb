package dev.scsoutbox.internal.relay;

import dev.scsoutbox.internal.outbox.Outbox;
import java.util.List;
import org.springframework.context.Lifecycle;

/** This instance's relays, if it publishes. */
public interface LocalRelay extends Lifecycle {

    /** Whether it holds the outbox's lock. */
    boolean isActive(Outbox outbox);

    /** Whether this instance's properties pause the destination. */
    boolean isPaused(String destination);

    /** Has it look at the store now. */
    void wake(Outbox outbox);

    /** This instance's host, and a name that tells it from others there. */
    String instance();

    /** Takes what it has counted since the last call, for at most so many destinations. */
    List<Tally.Count> takePublished(Outbox outbox, int limit);
}
