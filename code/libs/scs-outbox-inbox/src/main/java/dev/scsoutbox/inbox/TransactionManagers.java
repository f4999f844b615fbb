package dev.scsoutbox.inbox;

import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import dev.scsoutbox.internal.transaction.TransactionTracker;
import java.util.List;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.transaction.PlatformTransactionManager;

/** Finds the transaction manager in which the application does its database work. */
final class TransactionManagers {

    private TransactionManagers() {}

    static PlatformTransactionManager ofTheDatabase(ListableBeanFactory beans) {
        ObjectProvider<PlatformTransactionManager> all = beans.getBeanProvider(PlatformTransactionManager.class);
        List<PlatformTransactionManager> candidates = all.stream()
                .filter(manager -> !TransactionTracker.isOfABroker(manager))
                .toList();
        PlatformTransactionManager chosen = candidates.size() == 1 ? candidates.get(0) : all.getIfUnique();
        if (chosen == null || !candidates.contains(chosen)) {
            throw new OutboxConfigurationException(
                    "The inbox found %d transaction managers for databases, and needs one."
                            .formatted(candidates.size()),
                    "Define the one for the outbox's database, and mark it @Primary if there are others.");
        }
        return chosen;
    }
}
