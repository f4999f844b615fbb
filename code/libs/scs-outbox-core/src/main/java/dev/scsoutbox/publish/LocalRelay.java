package dev.scsoutbox.publish;

/** This instance's relay, if it has one. For the library's own modules. */
public interface LocalRelay {

    /** Whether it holds the lock. */
    boolean isActive();

    /** Whether this instance's properties pause the destination. */
    boolean isPaused(String destination);

    /** Has it look at the store now. */
    void wake();
}
