package dev.scsoutbox.operations;

import dev.scsoutbox.internal.config.OutboxProperties;
import dev.scsoutbox.internal.operations.ChangeLog;
import dev.scsoutbox.internal.outbox.Outbox;
import org.jspecify.annotations.Nullable;

/** What CDC's settings mean for operations. */
record CdcMode(OutboxProperties.Cdc settings, @Nullable ChangeLog log) {

    /** Null while the relay publishes. */
    OutboxStatus.@Nullable Slot slot(Outbox outbox) {
        return settings.enabled() && log != null ? log.slot(outbox) : null;
    }

    void allowPause() {
        if (settings.enabled()) {
            throw OperationException.wrongState("CDC has no pause. Stop the connector instead.");
        }
    }

    /** A copy has no Kafka record, so a connector would stop at it. */
    void allowCopies(Outbox outbox) {
        if (settings.enabled()
                || (settings.capture() && log != null && log.slot(outbox).state() != OutboxStatus.Slot.State.MISSING)) {
            throw OperationException.wrongState(
                    "CDC can't requeue or replay. Switch to polling, and drop the connector's slot.");
        }
    }
}
