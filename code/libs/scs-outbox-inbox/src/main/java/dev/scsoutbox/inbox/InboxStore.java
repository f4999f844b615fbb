package dev.scsoutbox.inbox;

import dev.scsoutbox.internal.store.Erasable;
import java.time.Instant;

/** Where the ids of processed messages are kept. */
interface InboxStore extends Erasable {

    /**
     * Stores a key in the current transaction, and returns false if it is there already. While another transaction has
     * it uncommitted, this waits for the outcome or throws {@link Inbox.InProgress}.
     */
    boolean add(InboxKey key);

    /** Deletes about so many of those stored before this time, and returns how many. */
    int deleteBefore(Instant time, int limit);
}
