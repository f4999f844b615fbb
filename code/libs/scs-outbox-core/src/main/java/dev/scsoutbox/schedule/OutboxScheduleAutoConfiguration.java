package dev.scsoutbox.schedule;

import dev.scsoutbox.internal.capture.CaptureListener;
import dev.scsoutbox.internal.config.ConditionalOnOutbox;
import dev.scsoutbox.internal.outbox.OutboxTasks;
import dev.scsoutbox.internal.outbox.Outboxes;
import dev.scsoutbox.internal.threads.Background;
import dev.scsoutbox.internal.transaction.TransactionTracker;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;

/** Wires scheduled messages. */
@AutoConfiguration
@ConditionalOnOutbox
@EnableConfigurationProperties(ScheduleProperties.class)
final class OutboxScheduleAutoConfiguration {

    @Bean
    OutboxSchedule outboxSchedule(Outboxes outboxes, TransactionTracker transactions) {
        return new OutboxSchedule(outboxes, transactions);
    }

    @Bean
    @ConditionalOnOutbox("publishing.enabled")
    OutboxTasks<Mover> outboxMovers(
            Outboxes outboxes,
            ScheduleProperties properties,
            ObjectProvider<CaptureListener> listeners,
            Background background) {
        return new OutboxTasks<>(
                outboxes,
                outbox -> new Mover(
                        outbox,
                        properties.pollInterval(),
                        listeners.orderedStream().toList(),
                        background));
    }
}
