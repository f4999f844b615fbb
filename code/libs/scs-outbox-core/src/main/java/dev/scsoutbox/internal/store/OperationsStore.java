package dev.scsoutbox.internal.store;

import dev.scsoutbox.store.Hold;
import dev.scsoutbox.store.StoredMessage;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What {@code OutboxOperations} asks a store, and how it deletes dead letters. */
public interface OperationsStore {

    /**
     * One destination's messages.
     *
     * @param pending how many, up to the limit
     * @param oldest when the oldest was stored, by the store's clock
     */
    record PendingCount(long pending, @Nullable Instant oldest) {}

    /**
     * A destination's holds that have one reason, and are either of groups or of the whole destination.
     *
     * @param errorClass that of any one of them
     * @param since the earliest among them
     * @param nextAttempt the earliest among them
     */
    record HoldCount(
            String destination,
            boolean whole,
            Hold.Reason reason,
            String errorClass,
            Instant since,
            Instant nextAttempt,
            long count) {}

    /** A dead letter, with what its hold said. */
    record Dead(Summary message, Instant parkedAt, String reason, String errorClass, int attempts) {}

    /** The store's time. */
    Instant now();

    /** Counts each destination's messages. It stops at {@code countUpTo}, so a longer backlog costs no more. */
    Map<String, PendingCount> countPending(List<String> destinations, int countUpTo);

    /**
     * Counts the holds. It leaves out a hold whose message has been parked or deleted, since that only waits for the
     * relay to end it.
     */
    List<HoldCount> countHolds();

    /** Lists holds by the id of their message. */
    List<Hold> listHolds(@Nullable String destination, String afterId, int limit);

    List<Summary> findPending(List<String> ids);

    List<Dead> findDead(List<String> ids);

    /** Lists dead letters by id. */
    List<Dead> listDead(@Nullable String destination, String afterId, int limit);

    /** Shows all of a destination's messages to a reader, and keeps only a few in memory. */
    void scan(Shelf shelf, String destination, Consumer<Summary> reader);

    /** The ids of a destination's dead letters, in the order that they had in the outbox. */
    List<String> deadIds(String destination);

    /** Counts the dead letters: exactly up to the limit, and by an estimate above it. */
    long countDead(int exactUpTo);

    int deleteDead(List<String> ids);

    /** Deletes some of those parked before this time, and returns how many. */
    int deleteDeadBefore(Instant time, int limit);

    /**
     * Every pending message by position, as the caller's open transaction sees them. It is the store's job because only
     * the store can read on that transaction's connection.
     */
    List<StoredMessage> readAsTheCaller();
}
