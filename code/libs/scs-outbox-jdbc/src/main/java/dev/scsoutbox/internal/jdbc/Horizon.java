package dev.scsoutbox.internal.jdbc;

import dev.scsoutbox.store.Stretch;
import java.util.Collections;
import java.util.Set;

/**
 * Proves, in PostgreSQL, up to which position no new row can appear.
 *
 * <p>An insert locks the table before it draws a position, and keeps that lock until its transaction has ended. So when all who
 * held the lock at some moment have gone, every position below one that was visible at that moment is settled. A reader's old
 * snapshot holds no such lock, and doesn't hold this back.
 *
 * @param candidate will be settled when the {@code writers} have gone
 */
record Horizon(String era, long settled, long candidate, Set<String> writers) {
    /** Stands for a prepared transaction, which loses its name and so might be any of the earlier writers. */
    static final String PREPARED = "prepared";

    static Horizon of(String era) {
        return new Horizon(era, Stretch.HEAD, Stretch.HEAD, Set.of());
    }

    /** Takes a position that was visible, and who held the lock after that. */
    Horizon after(long visible, Set<String> present) {
        if (present.isEmpty()) {
            long proved = Math.max(settled, Math.max(candidate, visible));
            return new Horizon(era, proved, proved, present);
        }
        boolean gone = writers.isEmpty() || (!present.contains(PREPARED) && Collections.disjoint(writers, present));
        return gone ? new Horizon(era, Math.max(settled, candidate), visible, present) : this;
    }
}
