package dev.scsoutbox.operations;

import dev.scsoutbox.internal.cdc.CdcMode;
import dev.scsoutbox.internal.codec.MessageCodec;
import dev.scsoutbox.internal.outbox.Outbox;
import dev.scsoutbox.internal.outbox.Outboxes;
import dev.scsoutbox.internal.outbox.PerOutbox;
import dev.scsoutbox.internal.owner.ThisApplication;
import dev.scsoutbox.internal.relay.LocalRelay;
import dev.scsoutbox.internal.store.ArchiveReader;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What operations on any of the application's outboxes work with. */
record Installation(
        Outboxes outboxes,
        ThisApplication application,
        MessageCodec codec,
        @Nullable PerOutbox<? extends ArchiveReader> archives,
        CdcMode cdc,
        Supplier<@Nullable LocalRelay> relay) {

    /**
     * Finds an outbox by name. Without a name it returns the application's only outbox, or throws if it has several.
     */
    Outbox outbox(@Nullable String name) {
        if (name == null) {
            List<Outbox> all = outboxes.all();
            if (all.size() == 1 && !outboxes.areSeveral()) {
                return all.get(0);
            }
            throw OperationException.badArgument("outbox", "given, since the application has several");
        }
        return outboxes.named(name).orElseThrow(() -> {
            String problem = outboxes.problems().get(name);
            return problem != null
                    ? OperationException.wrongState("The outbox is not open. " + problem)
                    : OperationException.badArgument("outbox", "the name of one of the application's outboxes");
        });
    }

    StatusReader status(Outbox outbox) {
        return new StatusReader(outbox, application.destinations(), this::isPausedByProperty, cdc);
    }

    Optional<ArchiveReader> archive(Outbox outbox) {
        return Optional.ofNullable(archives).map(each -> each.of(outbox));
    }

    Finder finder(Outbox outbox) {
        return new Finder(
                outbox,
                codec,
                archive(outbox),
                name -> status(outbox).pausedBy(name, outbox.store().backlog()) != null);
    }

    void wake(Outbox outbox) {
        Optional.ofNullable(relay.get()).ifPresent(local -> local.wake(outbox));
    }

    private boolean isPausedByProperty(String destination) {
        LocalRelay local = relay.get();
        return local != null && local.isPaused(destination);
    }
}
