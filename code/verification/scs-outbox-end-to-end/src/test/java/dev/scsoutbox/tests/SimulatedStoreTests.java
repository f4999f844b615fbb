package dev.scsoutbox.tests;

import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.internal.relay.SimulatedStore;
import org.springframework.integration.transaction.PseudoTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;

/** The simulation's store keeps the same contract as the real ones. */
class SimulatedStoreTests extends AppStoreContract {

    @Override
    void configure(App.Builder builder) {
        builder.bean("store", OutboxMessageRepository.class, new SimulatedStore(System::nanoTime))
                .bean("transactionManager", PlatformTransactionManager.class, new PseudoTransactionManager());
    }
}
