package dev.scsoutbox.inbox;

import java.time.Instant;
import java.util.List;

/** Where the ids of processed messages are kept. */
interface InboxStore {

    /**
     * Stores the keys in the current transaction, and returns those that weren't there already. The list must not be
     * empty or repeat a key. If another open transaction has stored one of the keys, this waits for that transaction to
     * end or throws {@link Inbox.InProgress}.
     */
    List<InboxKey> add(List<InboxKey> keys);

    /** Deletes about {@code limit} of the ids that were stored before this time, and returns how many it deleted. */
    int deleteBefore(Instant time, int limit);
}
