package dev.scsoutbox.store;

import org.springframework.dao.ConcurrencyFailureException;

/** A relay tried to change holds after another had claimed the store. */
public final class ClaimLostException extends ConcurrencyFailureException {

    public ClaimLostException() {
        super("Another instance has claimed the outbox");
    }
}
