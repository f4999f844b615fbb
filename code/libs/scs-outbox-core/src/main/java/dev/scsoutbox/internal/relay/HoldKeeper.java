package dev.scsoutbox.internal.relay;

import static dev.scsoutbox.store.Hold.WHOLE_DESTINATION;
import static dev.scsoutbox.store.Selection.NOT_HELD;
import static java.util.Objects.requireNonNull;

import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.internal.relay.Holds.Gate;
import dev.scsoutbox.store.Hold;
import dev.scsoutbox.store.Selection;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rules for one destination's holds. The holds live in the store alone, so memory doesn't grow with their number and a
 * successor goes on where this instance stopped. Its methods run while the destination sends nothing.
 *
 * <p>A held group's messages are set aside, in order, as the relay meets them. So those that are set aside always come before the
 * group's others, and the hold ends only when none is left.
 */
record HoldKeeper(String destination, RelayParts parts, Lease.Claim claim, Holds before) {
    /** The most groups that are tried at a time. */
    private static final int MAX_GROUPS = 500;

    /**
     * A retry window this wide means that several retries in a row have succeeded. The cause of the failures then seems
     * to be mended, so other held groups are tried before their back-off ends.
     */
    private static final int MENDED = 64;

    /**
     * What the destination is to do next.
     *
     * @param page what to send, perhaps nothing
     * @param keepsIntake whether the messages that were read ahead may still be sent next. If not, they are read again
     */
    record Verdict(Holds holds, List<PageEntry> page, boolean keepsIntake) {}

    /** Reads the holds, and returns a page of at most {@code window} first messages of the groups that are due. */
    Verdict review(int window, long bytes) {
        Optional<Hold> whole =
                existing(Set.of(WHOLE_DESTINATION)).values().stream().findAny();
        List<Hold> groups = parts.store().nextGroupHolds(destination, Math.max(MENDED, Math.min(window, MAX_GROUPS)));
        if (groups.stream().anyMatch(hold -> !hold.strategy().equals(parts.strategy()))) {
            return clear();
        }
        long now = parts.clock().nanos();
        long giveWayAt = Stream.concat(whole.stream(), groups.stream())
                .filter(parts.backoff()::isForOthers)
                .mapToLong(hold -> now + parts.backoff().untilDue(hold))
                .min()
                .orElse(RelayClock.NEVER);
        long wait = whole.map(parts.backoff()::remaining).orElse(0L);
        if (wait > 0) {
            return new Verdict(new Holds(true, Gate.SHUT, now + wait, giveWayAt), List.of(), false);
        }
        Gate gate = whole.isPresent() ? Gate.ON_TRIAL : Gate.OPEN;
        List<Hold> due = groups.stream()
                .filter(hold -> parts.backoff().remaining(hold) == 0)
                .limit(window)
                .toList();
        if (due.isEmpty() && window >= MENDED) {
            due = groups.stream()
                    .filter(hold -> hold.reason() != Hold.Reason.INCOMPATIBLE)
                    .toList();
        }
        if (due.isEmpty()) {
            long dueAt = groups.stream()
                    .mapToLong(hold -> now + parts.backoff().remaining(hold))
                    .min()
                    .orElse(RelayClock.NEVER);
            return new Verdict(
                    new Holds(whole.isPresent() || !groups.isEmpty(), gate, dueAt, giveWayAt), List.of(), true);
        }
        return retry(due, Math.max(1, window / due.size()), bytes / due.size(), new Holds(true, gate, 0, giveWayAt));
    }

    /** Sets aside the page's messages that belong to held groups, and returns the others as the page to send. */
    Verdict sort(List<PageEntry> page) {
        Set<Long> held = existing(page.stream()
                        .map(PageEntry::group)
                        .filter(group -> group != WHOLE_DESTINATION)
                        .collect(Collectors.toSet()))
                .keySet();
        Map<Long, Selection> aside = byGroup(page, held);
        if (aside.isEmpty()) {
            new Fetch(parts, claim).checkClaim();
        } else {
            parts.store().hold(claim.name(), List.of(), aside);
        }
        return new Verdict(
                before,
                page.stream().filter(entry -> !held.contains(entry.group())).toList(),
                true);
    }

    /**
     * Records the outcome of a finished page. It stores a hold for each group that failed. If the whole destination was
     * on trial and the page shows that it works again, it ends the destination's hold.
     */
    Verdict record(List<PageEntry> page) {
        Map<Long, PageEntry> failed = new LinkedHashMap<>();
        page.stream()
                .filter(entry -> entry.failure() != null)
                .forEach(entry -> failed.putIfAbsent(entry.heldGroup(), entry));
        if (!failed.isEmpty()) {
            hold(page, failed);
        }
        if (failed.containsKey(WHOLE_DESTINATION)) {
            return new Verdict(Holds.UNKNOWN, List.of(), false);
        }
        Gate gate = before.gate();
        if (gate == Gate.ON_TRIAL && (!failed.isEmpty() || page.stream().allMatch(PageEntry::isAcknowledged))) {
            parts.store().endHolds(claim.name(), destination, List.of(WHOLE_DESTINATION));
            gate = Gate.OPEN;
        }
        boolean settled = page.stream()
                .allMatch(entry ->
                        entry.isAcknowledged() || entry.heldIn() != NOT_HELD || failed.containsKey(entry.group()));
        return new Verdict(new Holds(true, gate, 0, before.giveWayAt()), List.of(), settled);
    }

    /** Holds the destination for a page that the broker has not answered. */
    void holdUnanswered(PageEntry first) {
        SendFailure failure = SendFailure.of(Hold.Reason.UNREACHABLE, new TimeoutException(Lane.UNANSWERED));
        Hold hold = next(
                existing(Set.of(WHOLE_DESTINATION)).get(WHOLE_DESTINATION), WHOLE_DESTINATION, first.id(), failure);
        parts.store().hold(claim.name(), List.of(hold), Map.of());
        parts.listeners().held(hold, failure, first.trace());
    }

    /** Ends all of the destination's holds, and puts set-aside messages back in line, where they are grouped anew. */
    Verdict clear() {
        parts.store().clearHolds(claim.name(), destination);
        return new Verdict(Holds.NONE, List.of(), false);
    }

    private Verdict retry(List<Hold> due, int rows, long bytes, Holds after) {
        List<Fetch.Answer> answers = new Fetch(parts, claim)
                .answer(due.stream()
                        .map(hold -> Fetch.Ask.first(destination, hold.group(), rows, bytes))
                        .toList());
        List<PageEntry> page = answers.stream()
                .flatMap(answer -> answer.messages().stream())
                .sorted(Comparator.comparingLong(PageEntry::position))
                .toList();
        if (page.stream().anyMatch(entry -> entry.group() != entry.heldIn() && entry.group() != WHOLE_DESTINATION)) {
            // The generator has changed, or a row was edited: the stored group numbers are out of date.
            return clear();
        }
        List<Long> drained = IntStream.range(0, due.size())
                .filter(index -> requireNonNull(answers.get(index).scan()).empty())
                .mapToObj(index -> due.get(index).group())
                .toList();
        if (!drained.isEmpty()) {
            parts.store().endHolds(claim.name(), destination, drained);
        }
        return new Verdict(after, page, true);
    }

    private void hold(List<PageEntry> page, Map<Long, PageEntry> failed) {
        Map<Long, Hold> previous = existing(failed.keySet());
        Map<Hold, PageEntry> holds = new LinkedHashMap<>();
        failed.forEach((group, entry) ->
                holds.put(next(previous.get(group), group, entry.id(), requireNonNull(entry.failure())), entry));
        parts.store().hold(claim.name(), holds.keySet(), byGroup(page, failed.keySet()));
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
                : parts.store().holds(destination, groups).stream()
                        .collect(Collectors.toMap(Hold::group, hold -> hold));
    }

    /**
     * Selects the messages of these groups that are to be set aside. It stops at a message whose group is unknown: a
     * later message may be of the same group, and once set aside could be retried ahead of it.
     */
    private Map<Long, Selection> byGroup(List<PageEntry> page, Set<Long> groups) {
        return page.stream()
                .takeWhile(entry -> entry.group() != WHOLE_DESTINATION)
                .filter(entry ->
                        entry.heldIn() == NOT_HELD && !entry.isAcknowledged() && groups.contains(entry.group()))
                .collect(Collectors.groupingBy(
                        PageEntry::group,
                        Collectors.collectingAndThen(
                                Collectors.toList(),
                                some -> PageEntry.select(destination, some).get(0))));
    }
}
