package dev.scsoutbox.internal.store;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An outbox's scheduled messages, kept apart so that the relay never has to pass them. Only one that is not yet due can be cancelled, and
 * only one that is due can be moved, so the two rarely meet. Where they do, the row's lock decides.
 */
public interface Timetable {

    /** The earliest time at which a message is due, and the store's own time. */
    record Next(Instant dueAt, Instant now) {}

    /** A scheduled message. */
    record Entry(Summary message, Instant dueAt) {}

    /** The store's time, without taking a second connection beside the caller's. */
    Instant nowForTheCaller();

    /** Stores at least one message in the current transaction. */
    void save(List<Sent> messages);

    /** Stores a message apart from any running transaction. */
    void saveAndCommit(Sent message);

    /** In the current transaction, deletes the messages of this name that are not yet due. Returns how many. */
    int cancel(String name);

    /** Empty if nothing is scheduled. It is the whole cost of an idle poll. */
    Optional<Next> next();

    /**
     * Atomically moves some of the messages that are due by this time to the back of the outbox, the earliest first, and returns their
     * destinations. It passes over one that an open transaction has cancelled. It moves none while another instance does, which keeps the order.
     */
    Set<String> moveDue(Instant by);

    /** Exactly up to the limit, and by an estimate above it. */
    long count(int exactUpTo);

    Optional<Entry> find(String id);

    /** By due time, after the message with this id if that is still there. */
    List<Entry> list(@Nullable String destination, @Nullable String afterId, int limit);

    /** Shows all of a destination's messages to a reader, and keeps only a few in memory. */
    void scan(String destination, Consumer<Entry> reader);

    /** All messages by due time, as the caller's open transaction sees them, or else as far as they are committed. */
    List<Sent> read(boolean asTheCaller);
}
