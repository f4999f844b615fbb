package dev.scsoutbox.store;

import dev.scsoutbox.operations.OutboxStatus;

/** The log of a store that CDC can read. For the library's own modules. */
public interface ChangeLog {

    OutboxStatus.Slot slot();
}
