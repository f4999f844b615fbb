package dev.scsoutbox.inbox;

import java.time.Instant;
import java.util.List;

/** Where the ids of processed messages are kept. */
interface InboxStore {

    /**
     * Stores at least one key in the current transaction, none twice, and returns those that weren't there already. While another
     * transaction has one uncommitted, this waits for the outcome or throws {@link Inbox.InProgress}.
     */
    List<InboxKey> add(List<InboxKey> keys);

    /** Deletes about so many of those stored before this time, and returns how many. */
    int deleteBefore(Instant time, int limit);
}
