package dev.scsoutbox.internal.relay;

import dev.scsoutbox.internal.outbox.Outbox;
import dev.scsoutbox.internal.store.Chunks;
import dev.scsoutbox.internal.store.FencingNotes;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What fencing needs of an outbox, besides its store. */
interface Books {

    /** The outbox's id. It is read again at each takeover, because a copy of the database is given a new id. */
    String outboxId();

    /** Whether this outbox can answer {@link #goneForGood}, which receipts depend on. */
    boolean canUseReceipts();

    /** Those of these messages that are not pending, and that no crash of the store can bring back. */
    Collection<String> goneForGood(List<String> ids);

    /** Stores, for every instance to show, what a destination lacks to be fenced. Null means that it lacks nothing. */
    void note(String destination, @Nullable String missing);

    /** The implementation for a real outbox, as opposed to a simulated one. */
    record Of(Outbox outbox) implements Books {

        private static final int AT_A_TIME = 500;

        @Override
        public String outboxId() {
            return outbox.id();
        }

        @Override
        public boolean canUseReceipts() {
            return outbox.state().isPresent();
        }

        /**
         * Looks for the rows, commits a write, and looks again. The commit makes all earlier deletes durable. If the
         * store crashed before it and lost a delete, the second look finds that row again.
         */
        @Override
        public Collection<String> goneForGood(List<String> ids) {
            List<String> gone = absent(ids);
            if (gone.isEmpty()) {
                return gone;
            }
            outbox.state().orElseThrow().put("flush", "flush", UUID.randomUUID().toString());
            return absent(gone);
        }

        @Override
        public void note(String destination, @Nullable String missing) {
            outbox.state().ifPresent(state -> new FencingNotes(state).set(destination, missing));
        }

        private List<String> absent(List<String> ids) {
            Set<String> left = new HashSet<>(ids);
            for (List<String> some : Chunks.of(ids, AT_A_TIME)) {
                outbox.operations().findPending(some).forEach(pending -> left.remove(pending.id()));
            }
            return List.copyOf(left);
        }
    }
}
