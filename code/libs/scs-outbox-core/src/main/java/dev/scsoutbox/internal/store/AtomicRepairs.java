package dev.scsoutbox.internal.store;

import dev.scsoutbox.store.Hold;
import dev.scsoutbox.store.NewMessage;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rules for moving messages between the outbox and the dead letters, the same for every built-in store. */
public record AtomicRepairs(Moves.Transactions transactions) implements Repairs {

    @Override
    public int retry(String destination, @Nullable String messageId, Instant time) {
        return transactions.run(moves -> moves.makeDue(destination, messageId, time));
    }

    /** Locks the hold before the message, as the relay does, so that the two can't deadlock. */
    @Override
    public boolean park(String destination, String messageId, String reason, Instant time) {
        return transactions.run(moves -> {
            Optional<Hold> hold = moves.makeDue(destination, messageId, time) > 0
                    ? moves.holdsNaming(destination, messageId).stream().max(Comparator.comparing(Hold::attempts))
                    : Optional.empty();
            if (hold.isEmpty() || moves.lock(Shelf.PENDING, List.of(messageId)).isEmpty()) {
                return false;
            }
            moves.moveToDead(hold.get(), reason);
            return true;
        });
    }

    @Override
    public int requeue(List<String> ids) {
        return transactions.run(moves -> {
            List<String> present =
                    ids.stream().filter(moves.lock(Shelf.DEAD, ids)::contains).toList();
            if (!present.isEmpty()) {
                moves.moveToOutbox(present);
            }
            return present.size();
        });
    }

    @Override
    public int append(List<NewMessage> messages) {
        List<String> ids = messages.stream().map(NewMessage::id).toList();
        return ids.isEmpty()
                ? 0
                : transactions.run(moves -> {
                    Set<String> taken = new HashSet<>(moves.lock(Shelf.PENDING, ids));
                    taken.addAll(moves.lock(Shelf.DEAD, ids));
                    List<NewMessage> fresh = messages.stream()
                            .filter(message -> !taken.contains(message.id()))
                            .toList();
                    if (!fresh.isEmpty()) {
                        moves.append(fresh);
                    }
                    return fresh.size();
                });
    }
}
