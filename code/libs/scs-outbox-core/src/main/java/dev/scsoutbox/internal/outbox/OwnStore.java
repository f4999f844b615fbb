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
        return new Storage(store, new PlainOperationsStore(store), null, store);
    }
}
