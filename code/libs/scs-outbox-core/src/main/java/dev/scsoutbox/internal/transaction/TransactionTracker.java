package dev.scsoutbox.internal.transaction;

import static org.springframework.transaction.support.TransactionSynchronizationManager.isActualTransactionActive;
import static org.springframework.transaction.support.TransactionSynchronizationManager.isSynchronizationActive;

import dev.scsoutbox.internal.transaction.TrackedTransaction.Kind;
import dev.scsoutbox.store.UnusableTransaction;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.jta.JtaTransactionManager;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Knows whether an insert would be part of a transaction that is still to commit. Spring's own state can't tell: it reports a
 * transaction during after-commit callbacks, reports none inside a Kafka transaction, and binds any pool's connection to any
 * manager's transaction. So this listens to every transaction manager bean, and notes which resources each transaction began with.
 *
 * <p>A {@code key} is what a transaction manager binds the store's connection or session under.
 */
public final class TransactionTracker implements BeanPostProcessor {
    private static final Pattern OF_A_BROKER = Pattern.compile("org\\.springframework\\.(kafka|amqp|jms|pulsar)\\..*");

    @SuppressWarnings("ThreadLocalUsage") // One for each application context.
    private final ThreadLocal<@Nullable TrackedTransaction> innermost = new ThreadLocal<>();

    private final Map<Object, BiConsumer<Object, Batch>> watchers = new ConcurrentHashMap<>();
    private volatile boolean batchesWait = true;
    private volatile boolean passesOverForeign;
    private volatile boolean hasJta;
    private volatile boolean hasReactive;

    public TransactionTracker() {
        PersistenceContexts.verifyHooks();
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof JtaTransactionManager) {
            hasJta = true;
        } else if (bean instanceof ReactiveTransactionManager) {
            hasReactive = true;
        }
        if (bean instanceof PlatformTransactionManager && bean instanceof ConfigurableTransactionManager manager) {
            manager.addListener(new Listener(
                    bean instanceof JtaTransactionManager
                            ? Kind.GLOBAL
                            : isOfABroker(bean) ? Kind.BROKER : Kind.LOCAL));
        }
        return bean;
    }

    /** Whether a transaction manager, or what one has bound, is a broker's. */
    public static boolean isOfABroker(Object object) {
        return Stream.<Class<?>>iterate(object.getClass(), Objects::nonNull, Class::getSuperclass)
                .anyMatch(type -> OF_A_BROKER.matcher(type.getName()).matches());
    }

    /** From now on, no message waits for the commit. */
    public void insertAtSend() {
        batchesWait = false;
    }

    /**
     * From now on, a send inside a transaction on a database without an outbox joins an enclosing transaction on the
     * outbox's database, if there is one.
     */
    public void passOverForeignTransactions() {
        passesOverForeign = true;
    }

    /**
     * Returns the one of these keys that the innermost transaction on any of them has bound. Under JTA, or if no
     * transaction has bound one, it returns the first key.
     */
    public Object innermostOf(List<Object> keys) {
        if (keys.size() == 1) {
            return keys.get(0);
        }
        List<TrackedTransaction> all = Stream.iterate(innermost.get(), Objects::nonNull, TrackedTransaction::outer)
                .toList();
        List<Object> bound = keys.stream()
                .filter(TransactionSynchronizationManager::hasResource)
                .toList();
        BiPredicate<TrackedTransaction, Object> owns =
                (tracked, key) -> tracked.owns(TransactionSynchronizationManager.getResource(key));
        // A transaction whose manager is not a bean can be recognized only by the resources that it has bound.
        Stream<Object> untracked =
                all.isEmpty() || (isSynchronizationActive() && !all.get(0).isCurrent())
                        ? bound.stream().filter(key -> all.stream().noneMatch(tracked -> owns.test(tracked, key)))
                        : Stream.empty();
        return Stream.concat(
                        untracked,
                        all.stream()
                                .takeWhile(tracked -> tracked.kind() != Kind.GLOBAL)
                                .flatMap(tracked -> bound.stream().filter(key -> owns.test(tracked, key))))
                .findFirst()
                .orElse(keys.get(0));
    }

    /**
     * Registers a watcher that is called when a transaction begins whose messages will wait for the commit. It gets the
     * resource that the transaction has bound under the key, and the transaction's batch.
     */
    public void watch(Object key, BiConsumer<Object, Batch> watcher) {
        watchers.put(key, watcher);
    }

    public void requireUsable(Object key) {
        UnusableTransaction problem = standing(key).problem();
        if (problem != null) {
            throw problem.exception();
        }
    }

    public Standing standing(Object key) {
        Object connection = TransactionSynchronizationManager.getResource(key);
        for (TrackedTransaction tracked = innermost.get(); tracked != null; tracked = tracked.outer()) {
            if (tracked.owns(connection)) {
                return tracked.standing();
            }
            if (!tracked.isCompleted()
                    && (tracked.kind() == Kind.BROKER
                            || (passesOverForeign
                                    && tracked.kind() == Kind.LOCAL
                                    && isOwnedFurtherOut(tracked, connection)))) {
                continue;
            }
            // A broker's transaction turns synchronization off, and leaves the JTA transaction around it running.
            if (tracked.kind() == Kind.GLOBAL
                    && (!(isSynchronizationActive() || isActualTransactionActive()) || tracked.isCurrent())) {
                return tracked.standing();
            }
            if (tracked.isCurrent()) {
                return tracked.isCompleted() ? tracked.standing() : Standing.of(UnusableTransaction.FOREIGN);
            }
            if (tracked.isCompleted() && !isActualTransactionActive()) {
                return Standing.of(UnusableTransaction.COMPLETED);
            }
        }
        return untracked(connection);
    }

    /** Starts to track the current transaction, which the tracker has not seen begin, and returns its batch. */
    public Batch adopt() {
        TrackedTransaction adopted = new TrackedTransaction(null, null, Kind.ADOPTED, false);
        adopted.begun();
        return adopted.batch();
    }

    /**
     * Whether the connection or session under the key belongs to a transaction that has ended. Committing on it then
     * can't commit part of a running transaction.
     */
    public boolean hasEnded(Object key) {
        Object connection = TransactionSynchronizationManager.getResource(key);
        for (TrackedTransaction tracked = innermost.get(); tracked != null; tracked = tracked.outer()) {
            if (tracked.owns(connection)) {
                return tracked.isCompleted();
            }
        }
        return untracked(connection).problem() == UnusableTransaction.COMPLETED;
    }

    /** The name of the innermost transaction, which Spring may have forgotten by the time of its callbacks. */
    public Optional<String> name() {
        return Optional.ofNullable(innermost.get())
                .flatMap(TrackedTransaction::name)
                .or(() -> Optional.ofNullable(TransactionSynchronizationManager.getCurrentTransactionName()));
    }

    private static boolean isOwnedFurtherOut(TrackedTransaction inner, @Nullable Object connection) {
        return Stream.iterate(inner.outer(), Objects::nonNull, TrackedTransaction::outer)
                .anyMatch(outer -> outer.owns(connection));
    }

    private Standing untracked(@Nullable Object connection) {
        boolean inBrokers = TransactionSynchronizationManager.getResourceMap().values().stream()
                .anyMatch(TransactionTracker::isOfABroker);
        if (!isActualTransactionActive()) {
            return inBrokers && connection != null && !isSynchronizationActive()
                    ? Standing.UNTRACKED
                    : Standing.of(hasReactive ? UnusableTransaction.REACTIVE : UnusableTransaction.NONE);
        }
        if (!isSynchronizationActive()) {
            return Standing.of(UnusableTransaction.COMPLETED);
        }
        for (TransactionSynchronization each : TransactionSynchronizationManager.getSynchronizations()) {
            if (each instanceof TrackedTransaction tracked) {
                return tracked.kind() == Kind.BROKER ? Standing.of(UnusableTransaction.NONE) : tracked.standing();
            }
        }
        // A JTA transaction that was begun outside Spring has bound nothing until it is used.
        if (connection == null && !hasJta) {
            return Standing.of(inBrokers ? UnusableTransaction.NONE : UnusableTransaction.FOREIGN);
        }
        return TransactionSynchronizationManager.isCurrentTransactionReadOnly()
                ? Standing.of(UnusableTransaction.READ_ONLY)
                : Standing.UNTRACKED;
    }

    private final class Listener implements TransactionExecutionListener {
        private final Kind kind;

        Listener(Kind kind) {
            this.kind = kind;
        }

        @Override
        public void beforeBegin(TransactionExecution execution) {
            if (execution.isNewTransaction()) {
                innermost.set(new TrackedTransaction(innermost.get(), execution, kind, batchesWait));
            }
        }

        @Override
        public void afterBegin(TransactionExecution execution, @Nullable Throwable failure) {
            if (failure != null) {
                end(execution, false);
                return;
            }
            find(execution).ifPresent(tracked -> {
                tracked.begun();
                if (batchesWait && !execution.isReadOnly()) {
                    watchers.forEach((key, watcher) -> {
                        Object resource = TransactionSynchronizationManager.getResource(key);
                        if (resource != null && tracked.owns(resource)) {
                            watcher.accept(resource, tracked.batch());
                        }
                    });
                }
            });
        }

        @Override
        public void beforeCommit(TransactionExecution execution) {
            find(execution).ifPresent(TrackedTransaction::insertBatch);
        }

        @Override
        public void afterCommit(TransactionExecution execution, @Nullable Throwable failure) {
            end(execution, true);
        }

        @Override
        public void afterRollback(TransactionExecution execution, @Nullable Throwable failure) {
            end(execution, false);
        }

        private void end(TransactionExecution execution, boolean committed) {
            find(execution).ifPresent(tracked -> {
                innermost.set(tracked.outer());
                tracked.ended(committed);
            });
        }

        private Optional<TrackedTransaction> find(TransactionExecution execution) {
            TrackedTransaction tracked = innermost.get();
            while (tracked != null && !tracked.is(execution)) {
                tracked = tracked.outer();
            }
            return Optional.ofNullable(tracked);
        }
    }
}
