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
    /** The standing in a usable transaction whose manager is not a bean, so that the tracker has not seen it begin. */
    static final Standing UNTRACKED = new Standing(null, null);

    static Standing of(UnusableTransaction problem) {
        return new Standing(problem, null);
    }
}
