package dev.scsoutbox.internal.relay;

import static dev.scsoutbox.store.Hold.WHOLE_DESTINATION;
import static dev.scsoutbox.store.Selection.NOT_HELD;
import static java.util.Objects.requireNonNull;

import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.store.Hold;
import dev.scsoutbox.store.Selection;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The holds of one destination. They live in the store alone, so memory doesn't grow with their number and a successor
 * goes on where this instance stopped.
 *
 * <p>A held group's messages are set aside, in order, as the relay meets them. So those that are set aside always come
 * before the group's others, and the hold ends only when none is left.
 */
final class DestinationHolds {

    /** Retries take turns with new messages, so that neither starves the other. */
    private static final int MAX_RETRIES_IN_A_ROW = 20;

    private final String destination;
    private final RelayParts parts;
    private final OutboxMessageRepository store;

    private boolean mayExist;
    private boolean wholeIsOnTrial;
    private int retriesInARow;
    private long dueAt = RelayClock.NEVER;

    DestinationHolds(String destination, RelayParts parts) {
        this.destination = destination;
        this.parts = parts;
        this.store = parts.store();
    }

    /** Says that the store has holds, which anyone may have changed. */
    void found() {
        mayExist = true;
        dueAt = 0;
    }

    boolean mayExist() {
        return mayExist;
    }

    /** When {@link #nextHeldIn} has something to do, even with no new message. */
    long dueAt() {
        return dueAt;
    }

    /** Whether the destination's own hold is due, and no message has passed since. */
    boolean wholeIsOnTrial() {
        return wholeIsOnTrial;
    }

    /** Chooses what to list next: a held group's messages, or those that aren't held. Empty means that there are none before {@link #dueAt}. */
    OptionalLong nextHeldIn(boolean hasNewMessages) {
        wholeIsOnTrial = false;
        if (!mayExist) {
            return hasNewMessages ? OptionalLong.of(NOT_HELD) : OptionalLong.empty();
        }
        Optional<Hold> whole =
                store.holds(destination, List.of(WHOLE_DESTINATION)).stream().findFirst();
        Optional<Hold> group = store.nextGroupHold(destination);
        if (group.isPresent() && !group.get().strategy().equals(parts.strategy())) {
            clear();
            return OptionalLong.of(NOT_HELD);
        }
        long now = parts.clock().nanos();
        long wholeWait = whole.map(parts.backoff()::remaining).orElse(0L);
        if (wholeWait > 0) {
            dueAt = now + wholeWait;
            return OptionalLong.empty();
        }
        mayExist = whole.isPresent() || group.isPresent();
        wholeIsOnTrial = whole.isPresent();
        dueAt = group.map(hold -> now + parts.backoff().remaining(hold)).orElse(RelayClock.NEVER);
        if (dueAt <= now && (!hasNewMessages || retriesInARow++ < MAX_RETRIES_IN_A_ROW)) {
            return OptionalLong.of(group.orElseThrow().group());
        }
        retriesInARow = 0;
        if (hasNewMessages || wholeIsOnTrial) {
            return OptionalLong.of(NOT_HELD);
        }
        return OptionalLong.empty();
    }

    /** Sets the messages of held groups aside, and returns the others. */
    Page setAside(Page page) {
        if (!mayExist || page.heldIn() != NOT_HELD) {
            return page;
        }
        Set<Long> groups = page.entries().stream()
                .map(PageEntry::group)
                .filter(group -> group != WHOLE_DESTINATION)
                .collect(Collectors.toSet());
        Set<Long> held = existing(groups).keySet();
        parts.claim().check(store);
        if (held.isEmpty()) {
            return page;
        }
        store.hold(parts.claim().relay(), List.of(), byGroup(page, held));
        return page.only(entry -> !held.contains(entry.group()));
    }

    /** Holds the groups of a finished page that failed. Returns whether the rest of its listing may still be sent. */
    boolean record(Page page) {
        Map<Long, PageEntry> failed = new LinkedHashMap<>();
        boolean complete = true;
        for (PageEntry entry : page.entries()) {
            complete &= entry.isAcknowledged();
            if (entry.failure() != null) {
                failed.putIfAbsent(entry.heldGroup(), entry);
            }
        }
        if (!failed.isEmpty()) {
            hold(page, failed);
        }
        if (wholeIsOnTrial && !failed.containsKey(WHOLE_DESTINATION) && (complete || !failed.isEmpty())) {
            end(WHOLE_DESTINATION);
        }
        return complete
                || (page.heldIn() == NOT_HELD
                        && !failed.containsKey(WHOLE_DESTINATION)
                        && page.entries().stream()
                                .allMatch(entry -> entry.isAcknowledged() || failed.containsKey(entry.group())));
    }

    void holdUnanswered(Page page) {
        page.entries().stream()
                .filter(entry -> !entry.isAcknowledged())
                .findFirst()
                .ifPresent(first -> {
                    SendFailure failure = SendFailure.of(
                            Hold.Reason.UNREACHABLE, new TimeoutException("The broker has not answered"));
                    Hold hold = next(
                            existing(Set.of(WHOLE_DESTINATION)).get(WHOLE_DESTINATION),
                            WHOLE_DESTINATION,
                            first.id(),
                            failure);
                    found();
                    store.hold(parts.claim().relay(), List.of(hold), Map.of());
                    parts.listeners().held(hold, failure, first.trace());
                });
    }

    /** Says that the listing of a held group, or of the messages that aren't held, has been worked off. */
    void drained(long heldIn) {
        if (heldIn != NOT_HELD || wholeIsOnTrial) {
            end(heldIn);
        }
    }

    /** Puts every message that was set aside back in line, where it is grouped anew. */
    void clear() {
        store.clearHolds(parts.claim().relay(), destination);
        mayExist = false;
        wholeIsOnTrial = false;
        dueAt = RelayClock.NEVER;
    }

    private void end(long group) {
        store.endHold(parts.claim().relay(), destination, group);
        if (group == WHOLE_DESTINATION) {
            wholeIsOnTrial = false;
        }
    }

    private void hold(Page page, Map<Long, PageEntry> failed) {
        Map<Long, Hold> previous = existing(failed.keySet());
        Map<Hold, PageEntry> holds = new LinkedHashMap<>();
        failed.forEach((group, entry) ->
                holds.put(next(previous.get(group), group, entry.id(), requireNonNull(entry.failure())), entry));
        found();
        store.hold(
                parts.claim().relay(),
                holds.keySet(),
                page.heldIn() == NOT_HELD ? byGroup(page, failed.keySet()) : Map.of());
        holds.forEach((hold, entry) -> {
            parts.backoff().wrote(hold);
            parts.listeners().held(hold, requireNonNull(entry.failure()), entry.trace());
            if (parts.parking().consider(hold, parts.clock().now())) {
                parts.log().parked(hold);
            }
        });
    }

    private Hold next(@Nullable Hold previous, long group, String messageId, SendFailure failure) {
        Instant now = parts.clock().now();
        int attempts = 1;
        Instant since = now;
        if (previous != null
                && previous.messageId().equals(messageId)
                && previous.reason() == failure.reason()
                && (failure.reason() != Hold.Reason.REFUSED
                        || previous.errorClass().equals(failure.errorClass()))) {
            attempts = previous.attempts() + 1;
            since = previous.since();
        }
        return new Hold(
                destination,
                group,
                parts.strategy(),
                messageId,
                failure.reason(),
                failure.errorClass(),
                attempts,
                since,
                now.plus(parts.backoff().after(attempts)));
    }

    private Map<Long, Hold> existing(Set<Long> groups) {
        return groups.isEmpty()
                ? Map.of()
                : store.holds(destination, groups).stream().collect(Collectors.toMap(Hold::group, hold -> hold));
    }

    /** Stops at a message whose group is unknown, since a retry of its group would overtake it. */
    private static Map<Long, Selection> byGroup(Page page, Set<Long> groups) {
        return page.entries().stream()
                .takeWhile(entry -> entry.group() != WHOLE_DESTINATION)
                .filter(entry -> !entry.isAcknowledged() && groups.contains(entry.group()))
                .collect(Collectors.groupingBy(
                        PageEntry::group, Collectors.collectingAndThen(Collectors.toList(), page::select)));
    }
}
