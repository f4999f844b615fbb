package dev.scsoutbox.internal.store;

import static org.springframework.transaction.support.TransactionSynchronizationManager.isSynchronizationActive;

import dev.scsoutbox.store.UnusableTransaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.jta.JtaTransactionManager;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Knows whether an insert would be part of a transaction that is still to commit. Spring's own state can't tell: it
 * reports a transaction during after-commit callbacks, and binds any pool's connection to any manager's transaction.
 * So this listens to every transaction manager bean, and notes which resources each transaction began with.
 */
public final class TransactionTracker implements BeanPostProcessor {

    @SuppressWarnings("ThreadLocalUsage") // One for each application context.
    private final ThreadLocal<@Nullable Tracked> innermost = new ThreadLocal<>();

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof PlatformTransactionManager && bean instanceof ConfigurableTransactionManager manager) {
            manager.addListener(new Listener(bean instanceof JtaTransactionManager));
        }
        return bean;
    }

    /** Takes the key under which a transaction manager binds the store's connection or session. */
    public void requireUsable(Object resourceKey) {
        problem(resourceKey).ifPresent(problem -> {
            throw problem.exception();
        });
    }

    private Optional<UnusableTransaction> problem(Object resourceKey) {
        if (!TransactionSynchronizationManager.isActualTransactionActive()) {
            return Optional.of(UnusableTransaction.NONE);
        }
        Object connection = TransactionSynchronizationManager.getResource(resourceKey);
        Tracked current = innermost.get();
        for (Tracked tracked = current; tracked != null; tracked = tracked.outer) {
            if (tracked.global || tracked.resources.contains(connection)) {
                return tracked.problem();
            }
            if (!tracked.resources.isEmpty()) {
                return Optional.of(UnusableTransaction.FOREIGN);
            }
        }
        if (!isSynchronizationActive()) {
            return Optional.of(UnusableTransaction.COMPLETED);
        }
        if (connection == null
                || TransactionSynchronizationManager.getSynchronizations().contains(current)) {
            return Optional.of(UnusableTransaction.FOREIGN);
        }
        // The transaction's manager is no bean.
        return TransactionSynchronizationManager.isCurrentTransactionReadOnly()
                ? Optional.of(UnusableTransaction.READ_ONLY)
                : Optional.empty();
    }

    private static final class Tracked implements TransactionSynchronization {

        private final @Nullable Tracked outer;
        private final TransactionExecution execution;
        private final boolean global;
        private List<@Nullable Object> resources = boundResources();
        private boolean completed;

        Tracked(@Nullable Tracked outer, TransactionExecution execution, boolean global) {
            this.outer = outer;
            this.execution = execution;
            this.global = global;
        }

        void begun() {
            List<@Nullable Object> before = resources;
            resources = boundResources();
            resources.removeAll(before);
            if (isSynchronizationActive()) {
                TransactionSynchronizationManager.registerSynchronization(this);
            }
        }

        Optional<UnusableTransaction> problem() {
            if (completed) {
                return Optional.of(UnusableTransaction.COMPLETED);
            }
            return execution.isReadOnly() ? Optional.of(UnusableTransaction.READ_ONLY) : Optional.empty();
        }

        @Override
        public int getOrder() {
            return HIGHEST_PRECEDENCE;
        }

        // Not before the commit: JPA flushes, and so calls entity listeners, while it commits.
        @Override
        public void afterCommit() {
            completed = true;
        }

        @Override
        public void afterCompletion(int status) {
            completed = true;
        }

        private static List<@Nullable Object> boundResources() {
            return new ArrayList<>(
                    TransactionSynchronizationManager.getResourceMap().values());
        }
    }

    private final class Listener implements TransactionExecutionListener {

        private final boolean global;

        Listener(boolean global) {
            this.global = global;
        }

        @Override
        public void beforeBegin(TransactionExecution execution) {
            if (execution.isNewTransaction()) {
                innermost.set(new Tracked(innermost.get(), execution, global));
            }
        }

        @Override
        public void afterBegin(TransactionExecution execution, @Nullable Throwable failure) {
            Tracked tracked = innermost.get();
            if (failure != null) {
                end(execution);
            } else if (tracked != null && tracked.execution.equals(execution)) {
                tracked.begun();
            }
        }

        @Override
        public void afterCommit(TransactionExecution execution, @Nullable Throwable failure) {
            end(execution);
        }

        @Override
        public void afterRollback(TransactionExecution execution, @Nullable Throwable failure) {
            end(execution);
        }

        private void end(TransactionExecution execution) {
            for (Tracked tracked = innermost.get(); tracked != null; tracked = tracked.outer) {
                if (tracked.execution.equals(execution)) {
                    innermost.set(tracked.outer);
                }
            }
        }
    }
}
