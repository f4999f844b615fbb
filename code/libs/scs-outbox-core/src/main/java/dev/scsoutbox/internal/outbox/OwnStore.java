package dev.scsoutbox.internal.outbox;

import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.internal.store.PlainOperationsStore;

/** A store of the application's own, which is its only outbox. */
record OwnStore(OutboxMessageRepository store) implements OutboxSource {

    @Override
    public Targets targets() {
        return Targets.one(store.resourceKey());
    }

    @Override
    public Storage open(Target target) {
        PlainOperationsStore operations = new PlainOperationsStore(store);
        return new Storage(store, operations, operations, null, null, store);
    }
}
