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

    /** Begins such transactions. The work may be run again after a conflict. */
    interface Transactions {
        <T> T run(Function<Moves, T> work);
    }

    /** Makes a destination's holds, or those for one of its messages, due at this time. Returns how many. */
    int makeDue(String destination, @Nullable String messageId, Instant time);

    List<Hold> holdsNaming(String destination, String messageId);

    /** Returns those of at least one id that are there. No other transaction can take them away unnoticed. */
    Set<String> lock(Shelf shelf, List<String> ids);

    /** Moves the hold's message to the dead letters as it is stored, so that even an unreadable one moves. */
    void moveToDead(Hold hold, String reason);

    /** Moves locked dead letters to the back of the outbox. They are given in the order that they had there, and keep it. */
    void moveToOutbox(List<String> ids);

    /** Adds at least one message to the back of the outbox. */
    void append(List<NewMessage> messages);
}
