package dev.scsoutbox.internal.cdc;

import dev.scsoutbox.internal.binder.ExternalPublisher;
import dev.scsoutbox.internal.binder.OutputBinding;
import dev.scsoutbox.internal.outbox.Outbox;
import dev.scsoutbox.operations.OperationException;
import dev.scsoutbox.operations.OutboxStatus;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What CDC's settings mean for capture and for operations. */
public record CdcMode(CdcProperties settings, Supplier<@Nullable ChangeLog> logs) implements ExternalPublisher {

    @Override
    public boolean isExpected() {
        return settings.capture();
    }

    @Override
    public RuntimeException refuse(OutputBinding binding) {
        return CdcProperties.unsupported(binding, "it doesn't go to Kafka");
    }

    /** The state of the connector's replication slot, or null if the relay publishes. */
    public OutboxStatus.@Nullable Slot slot(Outbox outbox) {
        ChangeLog log = logs.get();
        return settings.enabled() && log != null ? log.slot(outbox) : null;
    }

    public void allowPause() {
        if (settings.enabled()) {
            throw OperationException.wrongState("CDC has no pause. Stop the connector instead.");
        }
    }

    /**
     * Refuses a requeue or a replay while a connector may read the outbox. The copied row may be one that the connector
     * can't publish, such as one captured without {@code cdc.capture}, and the connector would stop at it.
     */
    public void allowCopies(Outbox outbox) {
        ChangeLog log = logs.get();
        if (settings.enabled()
                || (settings.capture() && log != null && log.slot(outbox).state() != OutboxStatus.Slot.State.MISSING)) {
            throw OperationException.wrongState(
                    "CDC can't requeue or replay. Switch to polling, and drop the connector's slot.");
        }
    }
}
