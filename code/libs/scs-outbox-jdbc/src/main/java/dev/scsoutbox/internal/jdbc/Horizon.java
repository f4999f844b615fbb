package dev.scsoutbox.internal.jdbc;

import dev.scsoutbox.store.Stretch;
import java.util.Collections;
import java.util.Set;

/**
 * Proves, in PostgreSQL, up to which position no new row can appear. Such positions are called settled.
 *
 * <p>An insert locks the table before it draws a position, and keeps that lock until its transaction has ended. So take
 * a position that is visible at some moment, and the transactions that hold the lock at that moment. When all of them
 * have ended, every position below the visible one is settled. A reader's old snapshot holds no such lock, so it
 * doesn't delay the proof.
 *
 * @param candidate the position that will be settled when the transactions in {@code writers} have ended
 */
record Horizon(String era, long settled, long candidate, Set<String> writers) {
    /**
     * Stands for a prepared (two-phase) transaction. It loses its name when it is prepared, so it might be any of the
     * earlier writers.
     */
    static final String PREPARED = "prepared";

    static Horizon of(String era) {
        return new Horizon(era, Stretch.HEAD, Stretch.HEAD, Set.of());
    }

    /**
     * Returns the next horizon, given a position that was visible and the transactions that held the lock just
     * afterwards.
     */
    Horizon after(long visible, Set<String> present) {
        if (present.isEmpty()) {
            long proved = Math.max(settled, Math.max(candidate, visible));
            return new Horizon(era, proved, proved, present);
        }
        boolean gone = writers.isEmpty() || (!present.contains(PREPARED) && Collections.disjoint(writers, present));
        return gone ? new Horizon(era, Math.max(settled, candidate), visible, present) : this;
    }
}
