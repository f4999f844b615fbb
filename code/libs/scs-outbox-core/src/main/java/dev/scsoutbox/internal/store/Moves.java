package dev.scsoutbox.internal.store;

import dev.scsoutbox.store.Hold;
import dev.scsoutbox.store.NewMessage;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The statements from which {@link AtomicRepairs} makes its changes. All calls on one object are in one transaction. */
public interface Moves {

    /** Runs work in one transaction of the store. The work may be run again after a conflict. */
    interface Transactions {
        <T> T run(Function<Moves, T> work);
    }

    /** Makes a destination's holds, or those for one of its messages, due at this time. Returns how many. */
    int makeDue(String destination, @Nullable String messageId, Instant time);

    List<Hold> holdsNaming(String destination, String messageId);

    /**
     * Locks the messages that have these ids, and returns the ids that it found. There must be at least one id. No
     * other transaction can then remove those messages unnoticed.
     */
    Set<String> lock(Shelf shelf, List<String> ids);

    /** Moves the hold's message to the dead letters as it is stored, so that even an unreadable one moves. */
    void moveToDead(Hold hold, String reason);

    /** Moves locked dead letters to the back of the outbox. The ids are in their original order, which is kept. */
    void moveToOutbox(List<String> ids);

    /** Adds at least one message to the back of the outbox. */
    void append(List<NewMessage> messages);
}
