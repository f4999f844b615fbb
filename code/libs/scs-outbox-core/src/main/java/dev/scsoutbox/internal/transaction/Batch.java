package dev.scsoutbox.internal.transaction;

import dev.scsoutbox.internal.store.Captured;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The messages that one transaction has sent. They wait for its commit, and so get their positions when the transaction holds
 * all its row locks. Only that transaction's thread uses it.
 */
public final class Batch {
    /** A batch that reaches either bound is inserted early. */
    static final int MAX_MESSAGES = 1000;

    static final long MAX_BYTES = 4 << 20;

    /** Stores messages in one outbox. */
    public interface Saver {
        /** Inserts them in the current transaction. */
        void insert(List<Captured> messages);

        /**
         * Commits messages that were inserted on the transaction's connection after its commit had already happened.
         */
        void commitLeftovers();

        /** A transaction that sent to these destinations has committed, or may have. */
        void committed(Set<String> destinations);
    }

    /** An immutable linked list of the waiting messages, the newest first. A savepoint can keep it without a copy. */
    private record Waiting(
            Captured captured, Saver saver, @Nullable Waiting before, int count, long bytes) {

        static Waiting after(@Nullable Waiting before, Captured captured, Saver saver) {
            long bytes = (long) captured.message().headers().length()
                    + captured.message().payload().length;
            return before == null
                    ? new Waiting(captured, saver, null, 1, bytes)
                    : new Waiting(captured, saver, before, before.count() + 1, before.bytes() + bytes);
        }
    }

    /**
     * The messages that were waiting at each savepoint. The keys are weak, because few callers release their
     * savepoints, and one that nobody can reach can't be rolled back to.
     */
    private final Map<Object, Optional<Waiting>> savepoints = new WeakHashMap<>();

    /** Under JTA, one transaction can reach several outboxes. */
    private final Map<Saver, Set<String>> destinations = new HashMap<>();

    private @Nullable Waiting waiting;

    private boolean waits;

    Batch(boolean waits) {
        this.waits = waits;
    }

    /**
     * Adds a message, and inserts the batch if it may not wait or is full. If that throws, this message is left out and
     * the earlier ones keep waiting.
     */
    public void add(Captured captured, Saver to) {
        destinations
                .computeIfAbsent(to, first -> new HashSet<>())
                .add(captured.message().destination());
        Waiting all = Waiting.after(waiting, captured, to);
        if (waits && all.count() < MAX_MESSAGES && all.bytes() < MAX_BYTES) {
            waiting = all;
        } else {
            insert(all);
        }
    }

    /** Whether the transaction has sent anything through this saver. */
    public boolean hasSentTo(Saver saver) {
        return destinations.containsKey(saver);
    }

    /** Whether a message that is scheduled for exactly this time is yet to be inserted. */
    public boolean hasWaiting(Instant dueAt) {
        return newestFirst()
                .anyMatch(each -> each.captured().appointment() != null
                        && each.captured().dueAt().equals(dueAt));
    }

    /** Takes out the scheduled messages of this name, and returns whether there were any. */
    public boolean cancel(String name) {
        if (newestFirst().noneMatch(each -> name.equals(each.captured().name()))) {
            return false;
        }
        Deque<Waiting> kept = new ArrayDeque<>();
        newestFirst().filter(each -> !name.equals(each.captured().name())).forEach(kept::addFirst);
        waiting = null;
        kept.forEach(each -> waiting = Waiting.after(waiting, each.captured(), each.saver()));
        return true;
    }

    public void insertNow() {
        if (waiting != null) {
            insert(waiting);
        }
    }

    /** Inserts what waits, and each later message at its send. */
    public void stopWaiting() {
        waits = false;
        insertNow();
    }

    public void savepoint(Object savepoint) {
        savepoints.put(savepoint, Optional.ofNullable(waiting));
    }

    /** Restores the messages that were waiting at the savepoint, since the rollback undoes any later insert of them. */
    public void rollBackTo(Object savepoint) {
        if (savepoints.containsKey(savepoint)) {
            waiting = savepoints.get(savepoint).orElse(null);
        }
    }

    public void release(Object savepoint) {
        savepoints.remove(savepoint);
    }

    public void rollBack() {
        waiting = null;
        savepoints.clear();
    }

    boolean hasWaiting() {
        return waiting != null;
    }

    void announce() {
        destinations.forEach(Saver::committed);
    }

    Set<Saver> savers() {
        return destinations.keySet();
    }

    private Stream<Waiting> newestFirst() {
        return Stream.iterate(waiting, Objects::nonNull, Waiting::before);
    }

    private void insert(Waiting all) {
        Map<Saver, List<Captured>> messages = new HashMap<>();
        for (Waiting each = all; each != null; each = each.before()) {
            messages.computeIfAbsent(each.saver(), first -> new ArrayList<>()).add(each.captured());
        }
        messages.values().forEach(Collections::reverse);
        messages.forEach(Saver::insert);
        waiting = null;
    }
}
