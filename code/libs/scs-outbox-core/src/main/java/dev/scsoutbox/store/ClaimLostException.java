package dev.scsoutbox.store;

import org.springframework.dao.ConcurrencyFailureException;

/** A relay tried to change holds after another had claimed the store. */
public final class ClaimLostException extends ConcurrencyFailureException {

    /** A store throws this in place of making the change. */
    public ClaimLostException() {
        super("Another instance has claimed the outbox");
    }
}
