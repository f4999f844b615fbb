package dev.scsoutbox.test;

import dev.scsoutbox.internal.capture.PayloadReader;
import dev.scsoutbox.internal.codec.MessageCodec;
import dev.scsoutbox.internal.operations.Expiry;
import dev.scsoutbox.internal.outbox.OutboxLock;
import dev.scsoutbox.internal.outbox.Outboxes;
import dev.scsoutbox.internal.outbox.PerOutbox;
import dev.scsoutbox.internal.relay.LocalRelay;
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
    PerOutbox<OutboxLock> outboxTestLocks() {
        return new PerOutbox<>(outbox -> new OutboxLock(request -> Optional.of(() -> {}), "outboxTest"));
    }

    @Bean
    PayloadReader outboxTesterReadsPayloads() {
        return new PayloadReader() {};
    }

    @Bean
    OutboxTester outboxTester(
            Outboxes outboxes,
            LocalRelay relay,
            TransactionTracker transactions,
            MessageCodec codec,
            @Qualifier("integrationArgumentResolverMessageConverter") MessageConverter converter,
            List<Expiry> expiries) {
        return new OutboxTester(outboxes, null, relay, transactions, codec, converter, expiries);
    }

    /**
     * Stops the relay at start-up. A running relay would publish without the test asking, to retry or after an
     * operation.
     */
    @Bean
    ApplicationListener<ContextRefreshedEvent> outboxTestRelayStopper(LocalRelay relay) {
        return event -> relay.stop();
    }
}
