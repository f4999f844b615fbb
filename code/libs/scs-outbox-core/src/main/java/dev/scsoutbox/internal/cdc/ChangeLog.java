package dev.scsoutbox.internal.cdc;

import dev.scsoutbox.internal.outbox.Outbox;
import dev.scsoutbox.operations.OutboxStatus;

/** The log of a store that CDC can read. */
public interface ChangeLog {

    OutboxStatus.Slot slot(Outbox outbox);
}
