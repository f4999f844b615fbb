package dev.scsoutbox.internal.transaction;

import static org.springframework.transaction.support.TransactionSynchronizationManager.isSynchronizationActive;

import dev.scsoutbox.store.UnusableTransaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.transaction.TransactionException;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.StringUtils;

/** One transaction of the application's, from its beginning to the last of its callbacks. */
final class TrackedTransaction implements TransactionSynchronization {
    enum Kind {
        /** A transaction on the connections or sessions that it bound when it began. */
        LOCAL,
        /** JTA, which enlists whatever is used. */
        GLOBAL,
        /** A broker's transaction, which involves no database. */
        BROKER,
        /**
         * A transaction whose manager is not a bean. The tracker learns of it only at its first send, and is not told
         * of its commit in time to insert a batch.
         */
        ADOPTED
    }

    private enum Phase {
        OPEN,
        COMMITTING,
        AFTER_COMMIT,
        AFTER_COMPLETION
    }

    private final @Nullable TrackedTransaction outer;
    private final @Nullable TransactionExecution execution;
    private final Kind kind;
    private final Batch batch;
    private final @Nullable TransactionStatus enclosingMethod = TransactionalMethods.current();
    private List<@Nullable Object> resources = boundResources();
    private Phase phase = Phase.OPEN;
    private boolean doomed;
    private boolean flushed;
    private @Nullable RuntimeException flushFailure;

    TrackedTransaction(
            @Nullable TrackedTransaction outer, @Nullable TransactionExecution execution, Kind kind, boolean waits) {
        this.outer = outer;
        this.execution = execution;
        this.kind = kind;
        this.batch = new Batch(waits);
    }

    @Nullable
    TrackedTransaction outer() {
        return outer;
    }

    Kind kind() {
        return kind;
    }

    Batch batch() {
        return batch;
    }

    Optional<String> name() {
        return Optional.ofNullable(execution)
                .map(TransactionExecution::getTransactionName)
                .filter(StringUtils::hasText);
    }

    boolean is(TransactionExecution other) {
        return other.equals(execution);
    }

    void begun() {
        List<@Nullable Object> before = resources;
        resources = boundResources();
        resources.removeAll(before);
        if (isSynchronizationActive()) {
            TransactionSynchronizationManager.registerSynchronization(this);
        }
    }

    boolean owns(@Nullable Object resource) {
        return resources.contains(resource);
    }

    boolean isCompleted() {
        return phase == Phase.AFTER_COMMIT || phase == Phase.AFTER_COMPLETION;
    }

    /** Whether no other transaction has suspended it. */
    boolean isCurrent() {
        return isSynchronizationActive()
                ? TransactionSynchronizationManager.getSynchronizations().contains(this)
                : phase == Phase.AFTER_COMPLETION;
    }

    Standing standing() {
        if (isCompleted()) {
            return Standing.of(
                    isJoinedAfterItsEnd() ? UnusableTransaction.JOINED_TOO_LATE : UnusableTransaction.COMPLETED);
        }
        return execution != null && execution.isReadOnly()
                ? Standing.of(UnusableTransaction.READ_ONLY)
                : new Standing(null, batch);
    }

    /**
     * Inserts the waiting messages. Runs after all synchronizations' before-commit callbacks, just before the commit.
     */
    void insertBatch() {
        if (doomed) {
            return;
        }
        try {
            flushEntities();
            if (flushFailure != null) {
                throw flushFailure;
            }
            batch.stopWaiting();
        } catch (TransactionException e) {
            // Spring takes a TransactionException for a failed commit, and doesn't roll back. Restoring auto-commit on
            // the connection would then commit the transaction, so another type is thrown.
            throw new DataAccessResourceFailureException(
                    "The outbox could not store the transaction's messages. " + e.getMessage(), e);
        }
    }

    /** Completes the transaction if its manager has not, because that manager calls no synchronizations. */
    void ended(boolean committed) {
        if (!isCompleted()) {
            afterCompletion(committed ? STATUS_UNKNOWN : STATUS_ROLLED_BACK);
        }
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public void savepoint(Object savepoint) {
        batch.savepoint(savepoint);
    }

    @Override
    public void savepointRollback(Object savepoint) {
        batch.rollBackTo(savepoint);
    }

    /**
     * Notes whether the transaction is marked for rollback, in which case nothing is inserted. JPA and JTA managers are
     * still asked to commit such a transaction, and report the rollback in their own way.
     */
    @Override
    public void beforeCommit(boolean readOnly) {
        phase = Phase.COMMITTING;
        doomed = execution != null && execution.isRollbackOnly();
    }

    /** The last moment for the flush: under JTA, the entity manager is closed right after this. */
    @Override
    public void beforeCompletion() {
        if (phase == Phase.COMMITTING && !doomed) {
            flushEntities();
        }
    }

    @Override
    public void afterCommit() {
        phase = Phase.AFTER_COMMIT;
        batch.announce();
    }

    @Override
    public void afterCompletion(int status) {
        boolean announced = phase == Phase.AFTER_COMMIT;
        phase = Phase.AFTER_COMPLETION;
        batch.rollBack();
        if (!announced && status != STATUS_ROLLED_BACK) {
            // It committed without a call of afterCommit, so it was adopted after its commit, and the messages inserted
            // since then are not committed yet.
            if (kind == Kind.ADOPTED && status == STATUS_COMMITTED) {
                batch.savers().forEach(Batch.Saver::commitLeftovers);
            }
            batch.announce();
        }
    }

    /** Has JPA take its row locks before the messages get their positions. A transaction that sent nothing is left alone. */
    private void flushEntities() {
        if (!flushed && batch.hasWaiting() && execution instanceof TransactionStatus status) {
            flushed = true;
            try {
                if (PersistenceContexts.areFlushedAtCommit()) {
                    status.flush();
                }
            } catch (RuntimeException e) {
                // Spring only logs what beforeCompletion throws, so the failure is kept for insertBatch to throw.
                flushFailure = e;
            }
        }
    }

    private boolean isJoinedAfterItsEnd() {
        if (phase == Phase.AFTER_COMPLETION) {
            return isSynchronizationActive() && TransactionSynchronizationManager.isActualTransactionActive();
        }
        TransactionStatus method = TransactionalMethods.current();
        return kind != Kind.ADOPTED && method != null && !method.equals(enclosingMethod) && method.hasTransaction();
    }

    private static List<@Nullable Object> boundResources() {
        return new ArrayList<>(
                TransactionSynchronizationManager.getResourceMap().values());
    }
}
