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
        /** It has the connections or sessions that it bound when it began. */
        LOCAL,
        /** JTA, which enlists whatever is used. */
        GLOBAL,
        /** A broker's, which says nothing of any database. */
        BROKER,
        /** Its manager is no bean, so it is known only from its first send on, and nothing tells of its commit in time. */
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

    /** Runs after every synchronization has had its say, and just before the commit itself. */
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
            // Spring takes this kind for a failed commit and doesn't roll back. Restoring auto-commit would then
            // commit.
            throw new DataAccessResourceFailureException(
                    "The outbox could not store the transaction's messages. " + e.getMessage(), e);
        }
    }

    /** For a manager that calls no synchronizations. */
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

    /** JPA and JTA are asked to commit a transaction that is marked for rollback, and report that in their own way. */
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
            // A commit that it didn't hear of was over when it was adopted.
            if (kind == Kind.ADOPTED && status == STATUS_COMMITTED) {
                batch.targets().forEach(Batch.Target::commitLeftovers);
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
                // Spring only logs what beforeCompletion throws.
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
