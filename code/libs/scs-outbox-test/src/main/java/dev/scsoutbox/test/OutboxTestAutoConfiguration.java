package dev.scsoutbox.test;

import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.internal.capture.PayloadReader;
import dev.scsoutbox.internal.codec.MessageCodec;
import dev.scsoutbox.internal.config.OutboxLock;
import dev.scsoutbox.internal.relay.LocalRelay;
import dev.scsoutbox.internal.store.Erasable;
import dev.scsoutbox.internal.store.OperationsStore;
import dev.scsoutbox.internal.transaction.TransactionTracker;
import java.util.List;
import java.util.Optional;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.ApplicationListener;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.messaging.converter.MessageConverter;

/** Wires what {@link AutoConfigureOutboxTest} promises. */
@AutoConfiguration
final class OutboxTestAutoConfiguration {

    @Bean
    @Primary
    OutboxLock outboxTestLock() {
        return new OutboxLock(request -> Optional.of(() -> {}), "outboxTest");
    }

    @Bean
    PayloadReader outboxTesterReadsPayloads() {
        return new PayloadReader() {};
    }

    @Bean
    OutboxTester outboxTester(
            OutboxMessageRepository repository,
            OperationsStore store,
            LocalRelay relay,
            TransactionTracker transactions,
            MessageCodec codec,
            @Qualifier("integrationArgumentResolverMessageConverter") MessageConverter converter,
            List<Erasable> tables) {
        return new OutboxTester(repository, store, relay, transactions, codec, converter, tables);
    }

    /** A relay that is running wakes itself to retry, and whenever an operation asks. */
    @Bean
    ApplicationListener<ContextRefreshedEvent> outboxTestRelayStopper(LocalRelay relay) {
        return event -> relay.stop();
    }
}
