package dev.scsoutbox.inbox;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.retry.RetryPolicy;
import org.springframework.core.retry.RetryTemplate;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.function.SingletonSupplier;

/** Makes any code that handles a message idempotent, by storing the message's id in the same transaction as its work. */
public final class Inbox {

    /**
     * Retries while another delivery of the same message is in progress, for longer than MongoDB lets a transaction
     * live.
     */
    private static final RetryTemplate UNTIL_THE_OTHER_ENDS = new RetryTemplate(RetryPolicy.builder()
            .includes(InProgress.class)
            .maxRetries(900)
            .delay(Duration.ofMillis(100))
            .build());

    private final Supplier<InboxStore> store;
    private final Supplier<TransactionTemplate> transactions;

    /** Another delivery has stored the id and not yet committed, and the store can't wait for that. */
    static final class InProgress extends ConcurrencyFailureException {

        InProgress(@Nullable Throwable cause) {
            super("Another delivery of this message is being processed", cause);
        }
    }

    /** {@code store} supplies the inbox store of the current transaction's outbox. */
    Inbox(Supplier<InboxStore> store, Supplier<PlatformTransactionManager> transactionManager) {
        this.store = store;
        this.transactions = SingletonSupplier.of(() -> new TransactionTemplate(transactionManager.get()));
    }

    /**
     * Runs the work unless this consumer has done it for this id before. It joins the current transaction, or else has
     * one of its own. If the work throws, the id is rolled back with it.
     *
     * @param consumer a name for what the work does, such as a consumer group's
     * @param id text, or its UTF-8 bytes, of 1 to 128 bytes
     * @return false for a duplicate
     * @throws IllegalArgumentException if the id is anything else
     */
    public boolean once(String consumer, @Nullable Object id, Runnable work) {
        return !process(Set.of(new InboxKey(consumer, "", InboxKey.text(id))), (added, status) -> {
                    if (!added.isEmpty()) {
                        work.run();
                    }
                })
                .isEmpty();
    }

    /** Stores the keys and runs the work in one transaction. The work gets the keys that were new, which this also returns. */
    Set<InboxKey> process(Set<InboxKey> keys, BiConsumer<Set<InboxKey>, TransactionStatus> work) {
        // Two batches that take their locks in the same order can't deadlock.
        List<InboxKey> sorted = keys.stream()
                .sorted(Comparator.comparing(InboxKey::id).thenComparing(InboxKey::destination))
                .toList();
        Supplier<Set<InboxKey>> attempt =
                () -> requireNonNull(transactions.get().execute(status -> {
                    Set<InboxKey> added =
                            keys.isEmpty() ? keys : Set.copyOf(store.get().add(sorted));
                    work.accept(added, status);
                    return added;
                }));
        // A conflict aborts the transaction. The inbox can retry a transaction of its own, but not the caller's.
        if (TransactionSynchronizationManager.isActualTransactionActive()) {
            return attempt.get();
        }
        return UNTIL_THE_OTHER_ENDS.invoke(attempt);
    }
}
