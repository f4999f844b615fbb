package dev.scsoutbox.internal.store;

import dev.scsoutbox.store.Hold;
import dev.scsoutbox.store.NewMessage;
import dev.scsoutbox.store.StoredMessage;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What {@code OutboxOperations} needs of a store.  */
public interface OperationsStore extends Repairs, Erasable {

    /**
     * One destination's messages.
     *
     * @param pending how many, up to the limit
     * @param oldest when the oldest was stored, by the store's clock
     * @param heldGroups how many holds it has
     * @param missing what one of its holds says that an instance lacks
     */
    record Queue(
            long pending,
            @Nullable Instant oldest,
            long heldGroups,
            @Nullable String missing) {}

    /** A dead letter, with what its hold said. */
    record Dead(Summary message, Instant parkedAt, String reason, String errorClass, int attempts) {}

    /** The store's time. */
    Instant now();

    /** Costs no more for a long queue than for one at the limit. */
    Queue queue(String destination, int countUpTo);

    /** Lists holds by the id of their message. */
    List<Hold> listHolds(@Nullable String destination, String afterId, int limit);

    List<Summary> findPending(List<String> ids);

    Optional<Dead> findDead(String id);

    /** Lists dead letters by id. */
    List<Dead> listDead(@Nullable String destination, String afterId, int limit);

    /** In the order that they had in the outbox. */
    List<String> deadIds(String destination);

    /** Exactly up to the limit, and by an estimate above it. */
    long countDead(int exactUpTo);

    boolean deleteDead(String id);

    /** Deletes some of those parked before this time, and returns how many. */
    int deleteDeadBefore(Instant time, int limit);

    /** Atomically adds to the back of the outbox those whose ids are neither pending nor dead. Returns how many. */
    int append(List<NewMessage> messages);

    /** For tests: every pending message, by position, as the caller's own transaction sees them or else as far as they are committed. */
    List<StoredMessage> readAll(boolean asTheCaller);
}
