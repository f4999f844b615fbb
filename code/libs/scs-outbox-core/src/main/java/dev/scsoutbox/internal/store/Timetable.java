package dev.scsoutbox.internal.store;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An outbox's scheduled messages, kept apart so that the relay never has to scan past them. A message can be cancelled
 * only before it is due, and moved only once it is due, so a cancel and a move rarely compete for one row. When they
 * do, whichever locks the row first wins.
 */
public interface Timetable {

    /** The earliest time at which a message is due, and the store's own time. */
    record Next(Instant dueAt, Instant now) {}

    /** A scheduled message. */
    record Entry(Summary message, Instant dueAt) {}

    /**
     * Whether this time has come by the store's clock, and no message that is due at exactly this time still waits here.
     * It reads as the caller's transaction does, and takes no second connection.
     */
    boolean hasPassed(Instant time);

    /** Stores at least one message in the current transaction. */
    void save(List<Captured> messages);

    /** Stores a message apart from any running transaction. */
    void saveAndCommit(Captured message);

    /** In the current transaction, deletes the messages of this name that are not yet due. Returns how many. */
    int cancel(String name);

    /** When the next message is due, or empty if none is scheduled. An idle poll of the mover makes only this call. */
    Optional<Next> next();

    /**
     * Atomically moves some of the messages that are due by this time to the back of the outbox, the earliest first,
     * and returns their destinations. It skips a message that an open transaction has cancelled. It moves nothing while
     * another instance is moving messages, which keeps their order.
     */
    Set<String> moveDue(Instant by);

    /** Counts the scheduled messages: exactly up to the limit, and by an estimate above it. */
    long count(int exactUpTo);

    Optional<Entry> find(String id);

    /** By due time, after the message with this id if that is still there. */
    List<Entry> list(@Nullable String destination, @Nullable String afterId, int limit);

    /** Shows all of a destination's messages to a reader, and keeps only a few in memory. */
    void scan(String destination, Consumer<Entry> reader);

    /**
     * All messages by due time. With {@code asTheCaller} they are read as the caller's open transaction sees them, and
     * otherwise only committed ones are read.
     */
    List<Captured> read(boolean asTheCaller);
}
