package dev.scsoutbox.internal.transaction;

import dev.scsoutbox.store.UnusableTransaction;
import org.jspecify.annotations.Nullable;

/**
 * What a write to the store would be part of at this moment.
 *
 * @param problem why it would not be part of a transaction that is still to commit
 * @param batch that transaction's batch, unless the transaction is new to the tracker
 */
public record Standing(
        @Nullable UnusableTransaction problem, @Nullable Batch batch) {
    /** In a transaction whose manager is no bean. */
    static final Standing UNTRACKED = new Standing(null, null);

    static Standing of(UnusableTransaction problem) {
        return new Standing(problem, null);
    }
}
