package dev.scsoutbox.internal.outbox;

import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.internal.store.OperationsStore;
import dev.scsoutbox.internal.store.Repairs;
import dev.scsoutbox.internal.store.SharedState;
import dev.scsoutbox.internal.store.Timetable;
import org.jspecify.annotations.Nullable;

/**
 * The library's tables in one database.
 *
 * @param state null for a store of the application's own
 * @param timetable null for such a store too
 * @param databases what the store's module offers the archive and the inbox for their own tables
 */
public record Storage(
        OutboxMessageRepository store,
        OperationsStore operations,
        Repairs repairs,
        @Nullable SharedState state,
        @Nullable Timetable timetable,
        Object databases) {}
