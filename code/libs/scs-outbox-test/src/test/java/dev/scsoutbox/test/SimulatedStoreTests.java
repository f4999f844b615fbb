package dev.scsoutbox.test;

import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.internal.relay.SimulatedStore;
import org.springframework.integration.transaction.PseudoTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The store of the relay's simulation keeps the same contract as the real ones. */
class SimulatedStoreTests extends StoreContract {

    private final SimulatedStore store = new SimulatedStore(System::nanoTime);

    @Override
    protected OutboxMessageRepository repository() {
        return store;
    }

    @Override
    protected PlatformTransactionManager transactionManager() {
        return new PseudoTransactionManager() {
            @Override
            protected void doBegin(Object transaction, TransactionDefinition definition) {
                TransactionSynchronizationManager.bindResource(store.resourceKey(), transaction);
            }

            @Override
            protected void doCleanupAfterCompletion(Object transaction) {
                TransactionSynchronizationManager.unbindResource(store.resourceKey());
            }
        };
    }
}
