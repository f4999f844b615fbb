package dev.scsoutbox.internal.store;

import dev.scsoutbox.store.NewMessage;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an operator can change in a store. Each call is atomic, and safe beside a running relay. */
public interface Repairs {

    /** Makes a destination's holds, or those for one of its messages, due at this time. Returns how many. */
    int retry(String destination, @Nullable String messageId, Instant time);

    default boolean keepsDeadLetters() {
        return true;
    }

    /** Moves a message to the dead letters, and makes its hold due. Returns false unless a hold names the message. */
    boolean park(String destination, String messageId, String reason, Instant time);

    /** Moves those of these dead letters that exist to the back of the outbox, in this order. Returns how many. */
    int requeue(List<String> ids);

    /** Adds to the back of the outbox those whose ids are neither pending nor dead. Returns how many. */
    int append(List<NewMessage> messages);
}
