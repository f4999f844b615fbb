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

    /** It is read anew at each takeover, since a copy of the database gets another. */
    String outboxId();

    /** Whether it can answer {@link #goneForGood}. */
    boolean canUseReceipts();

    /** Those of these messages that are not pending, and that no crash of the store can bring back. */
    Collection<String> goneForGood(List<String> ids);

    /** Tells every instance what a destination lacks to be fenced, or with null that it lacks nothing. */
    void note(String destination, @Nullable String missing);

    /** Those of a real outbox. */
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

        /** A write that commits makes all earlier deletes durable. If a crash came first, the second look finds their rows again. */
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
