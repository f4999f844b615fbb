package dev.scsoutbox.internal.jdbc;

import dev.scsoutbox.store.Backlog;
import dev.scsoutbox.store.Listing;
import dev.scsoutbox.store.Selection;
import dev.scsoutbox.store.Stretch;
import java.util.List;

/** The relay's three frequent calls, each with its own transaction. */
interface Queues {
    Backlog survey();

    Listing list(List<Stretch> stretches);

    void delete(List<Selection> messages, boolean durably);
}
