package dev.scsoutbox.internal.relay;

import org.springframework.context.Lifecycle;

/** This instance's relay, if it has one. */
public interface LocalRelay extends Lifecycle {

    /** Whether it holds the lock. */
    boolean isActive();

    /** Whether this instance's properties pause the destination. */
    boolean isPaused(String destination);

    /** Has it look at the store now. */
    void wake();
}
