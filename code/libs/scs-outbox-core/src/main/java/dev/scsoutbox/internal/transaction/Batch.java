package dev.scsoutbox.internal.transaction;

import dev.scsoutbox.internal.store.Sent;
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

    /** Where the messages go. */
    public interface Target {
        /** Inserts them in the current transaction. */
        void insert(List<Sent> messages);

        /**
         * Commits messages that were inserted on the transaction's connection after its commit had already happened.
         */
        void commitLeftovers();

        /** A transaction that sent to these destinations has committed, or may have. */
        void committed(Set<String> destinations);
    }

    /** An immutable linked list of the waiting messages, the newest first. A savepoint can keep it without a copy. */
    private record Waiting(
            Sent sent, Target target, @Nullable Waiting before, int count, long bytes) {

        static Waiting after(@Nullable Waiting before, Sent sent, Target target) {
            long bytes =
                    (long) sent.message().headers().length() + sent.message().payload().length;
            return before == null
                    ? new Waiting(sent, target, null, 1, bytes)
                    : new Waiting(sent, target, before, before.count() + 1, before.bytes() + bytes);
        }
    }

    /**
     * The messages that were waiting at each savepoint. The keys are weak, because few callers release their
     * savepoints, and one that nobody can reach can't be rolled back to.
     */
    private final Map<Object, Optional<Waiting>> savepoints = new WeakHashMap<>();

    /** Under JTA, one transaction can reach several outboxes. */
    private final Map<Target, Set<String>> destinations = new HashMap<>();

    private @Nullable Waiting waiting;

    private boolean waits;

    Batch(boolean waits) {
        this.waits = waits;
    }

    /**
     * Adds a message, and inserts the batch if it may not wait or is full. If that throws, this message is left out and
     * the earlier ones keep waiting.
     */
    public void add(Sent sent, Target to) {
        destinations
                .computeIfAbsent(to, first -> new HashSet<>())
                .add(sent.message().destination());
        Waiting all = Waiting.after(waiting, sent, to);
        if (waits && all.count() < MAX_MESSAGES && all.bytes() < MAX_BYTES) {
            waiting = all;
        } else {
            insert(all);
        }
    }

    /** Whether the transaction has sent anything to this target. */
    public boolean hasSentTo(Target target) {
        return destinations.containsKey(target);
    }

    /** Whether a message that is scheduled for exactly this time is yet to be inserted. */
    public boolean hasWaiting(Instant dueAt) {
        return newestFirst()
                .anyMatch(each ->
                        each.sent().appointment() != null && each.sent().dueAt().equals(dueAt));
    }

    /** Takes out the scheduled messages of this name, and returns whether there were any. */
    public boolean cancel(String name) {
        if (newestFirst().noneMatch(each -> name.equals(each.sent().name()))) {
            return false;
        }
        Deque<Waiting> kept = new ArrayDeque<>();
        newestFirst().filter(each -> !name.equals(each.sent().name())).forEach(kept::addFirst);
        waiting = null;
        kept.forEach(each -> waiting = Waiting.after(waiting, each.sent(), each.target()));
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
        destinations.forEach(Target::committed);
    }

    Set<Target> targets() {
        return destinations.keySet();
    }

    private Stream<Waiting> newestFirst() {
        return Stream.iterate(waiting, Objects::nonNull, Waiting::before);
    }

    private void insert(Waiting all) {
        Map<Target, List<Sent>> messages = new HashMap<>();
        for (Waiting each = all; each != null; each = each.before()) {
            messages.computeIfAbsent(each.target(), first -> new ArrayList<>()).add(each.sent());
        }
        messages.values().forEach(Collections::reverse);
        messages.forEach(Target::insert);
        waiting = null;
    }
}
