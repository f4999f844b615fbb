package dev.scsoutbox.internal.relay;

import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.internal.binder.Delivery;
import dev.scsoutbox.internal.binder.Sender;
import dev.scsoutbox.store.Selection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** Sends and deletes for one relay: through a {@link Fence} where the sender asks for one, and directly otherwise. */
final class Fences {

    /** The most fences that are kept. Forgetting one only costs its destination another takeover. */
    private static final int REMEMBERED = 4096;

    private final OutboxMessageRepository store;
    private final Function<String, Fence> factory;
    private final Map<String, Fence> fences = new LinkedHashMap<>(16, 0.75f, true);

    Fences(OutboxMessageRepository store, Books books, FailureLog log, RelayClock clock) {
        this.store = store;
        this.factory = destination -> new Fence(destination, store, books, log, clock);
    }

    /** Sends as {@link Sender#send} does. Returns whether the messages went through a fence, in a transaction. */
    boolean send(Sender sender, List<PageEntry> part, Lease.Claim claim, BooleanSupplier permitted) {
        List<Delivery> deliveries = part.stream().map(PageEntry::delivery).toList();
        if (sender.fencing(deliveries)
                .filter(fencing -> of(deliveries.get(0).destination()).send(fencing, part, claim, permitted))
                .isPresent()) {
            return true;
        }
        sender.send(deliveries, permitted);
        return false;
    }

    /**
     * Deletes published messages. If any of their destinations keeps receipts the delete is durable, because a receipt
     * may drop a message only when no crash can bring its row back.
     */
    void delete(List<Selection> messages) {
        if (messages.stream()
                .noneMatch(selection ->
                        find(selection).filter(Fence::keepsReceipts).isPresent())) {
            store.delete(messages);
            return;
        }
        store.deleteDurably(messages);
        String claimant = store.list(List.of()).claimant();
        messages.forEach(selection -> find(selection).ifPresent(fence -> fence.deletedDurably(selection, claimant)));
    }

    /** Says that another instance has claimed the outbox. */
    synchronized void supplant() {
        fences.values().forEach(Fence::supplant);
    }

    private synchronized Optional<Fence> find(Selection messages) {
        return Optional.ofNullable(fences.get(messages.destination()));
    }

    private synchronized Fence of(String destination) {
        Fence fence = fences.computeIfAbsent(destination, factory);
        if (fences.size() > REMEMBERED) {
            fences.remove(fences.keySet().iterator().next());
        }
        return fence;
    }
}
