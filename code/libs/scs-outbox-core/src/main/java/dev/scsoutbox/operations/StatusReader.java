package dev.scsoutbox.operations;

import dev.scsoutbox.internal.cdc.CdcMode;
import dev.scsoutbox.internal.outbox.Outbox;
import dev.scsoutbox.internal.store.FencingNotes;
import dev.scsoutbox.internal.store.OperationsStore;
import dev.scsoutbox.internal.store.OperationsStore.HoldCount;
import dev.scsoutbox.internal.store.Timetable;
import dev.scsoutbox.store.Backlog;
import dev.scsoutbox.store.Hold;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out an outbox's status. */
record StatusReader(Outbox outbox, Set<String> declared, Predicate<String> pausedByProperty, CdcMode cdc) {

    private static final OperationsStore.PendingCount EMPTY = new OperationsStore.PendingCount(0, null);

    OutboxStatus read() {
        OperationsStore store = outbox.operations();
        Instant now = store.now();
        String otherOwner = outbox.ownership().otherOwner().orElse(null);
        if (otherOwner != null) {
            return new OutboxStatus(now, otherOwner, null, null, false, 0, 0, 0, null, List.of(), null, Map.of());
        }

        Backlog backlog = outbox.store().backlog();
        Optional<Activity> activity = outbox.state().map(Activity::new);
        Map<String, Double> rates = activity.map(noted -> noted.rates(now)).orElse(Map.of());
        Map<String, OperationsStore.PendingCount> queues = backlog.pending().isEmpty()
                ? Map.of()
                : store.countPending(List.copyOf(backlog.pending()), OutboxStatus.EXACT_UP_TO + 1);
        Map<String, List<HoldCount>> holds = backlog.held().isEmpty()
                ? Map.of()
                : store.countHolds().stream().collect(Collectors.groupingBy(HoldCount::destination));
        List<OutboxStatus.Destination> destinations = Stream.of(
                        declared, rates.keySet(), backlog.pending(), backlog.held(), backlog.paused())
                .flatMap(Set::stream)
                .filter(name -> !name.equals(Backlog.ALL))
                .distinct()
                .sorted()
                .map(name -> destination(
                        name,
                        queues.getOrDefault(name, EMPTY),
                        holds.getOrDefault(name, List.of()),
                        pausedBy(name, backlog),
                        rates.getOrDefault(name, 0.0),
                        now))
                .toList();

        long counted = destinations.stream()
                .mapToLong(OutboxStatus.Destination::pending)
                .sum();
        boolean exact = destinations.stream().noneMatch(OutboxStatus.Destination::more);
        Instant nextDue = outbox.timetable()
                .flatMap(Timetable::next)
                .map(Timetable.Next::dueAt)
                .orElse(null);
        OutboxStatus.Slot slot = cdc.slot(outbox);
        return new OutboxStatus(
                now,
                null,
                slot == null ? backlog.claimant() : null,
                activity.flatMap(noted -> noted.publisher(now)).orElse(null),
                backlog.isPaused(Backlog.ALL),
                exact ? counted : Math.max(counted, outbox.store().count(OutboxStatus.EXACT_UP_TO)),
                store.countDead(OutboxStatus.EXACT_UP_TO),
                nextDue == null ? 0 : outbox.timetable().orElseThrow().count(OutboxStatus.EXACT_UP_TO),
                nextDue,
                destinations,
                slot,
                outbox.state().map(state -> new FencingNotes(state).all()).orElse(Map.of()));
    }

    OutboxStatus.@Nullable PausedBy pausedBy(String name, Backlog backlog) {
        if (backlog.paused().contains(name)) {
            return OutboxStatus.PausedBy.OPERATOR;
        }
        if (backlog.isPaused(name)) {
            return OutboxStatus.PausedBy.ALL;
        }
        return pausedByProperty.test(name) ? OutboxStatus.PausedBy.PROPERTY : null;
    }

    private static OutboxStatus.Destination destination(
            String name,
            OperationsStore.PendingCount queue,
            List<HoldCount> holds,
            OutboxStatus.@Nullable PausedBy pausedBy,
            double rate,
            Instant now) {
        Optional<HoldCount> whole = holds.stream().filter(HoldCount::whole).findAny();
        return new OutboxStatus.Destination(
                name,
                Math.min(queue.pending(), OutboxStatus.EXACT_UP_TO),
                queue.pending() > OutboxStatus.EXACT_UP_TO,
                queue.oldest() == null
                        ? 0
                        : Math.max(0, Duration.between(queue.oldest(), now).toMillis()) / 1000.0,
                rate,
                holds.stream().mapToLong(HoldCount::count).sum(),
                whole.or(() -> holds.stream().min(Comparator.comparing(HoldCount::nextAttempt)))
                        .map(HoldCount::nextAttempt)
                        .orElse(null),
                pausedBy != null,
                pausedBy,
                whole.filter(hold -> hold.reason() == Hold.Reason.UNREACHABLE)
                        .map(HoldCount::since)
                        .orElse(null),
                holds.stream()
                        .filter(hold -> hold.reason() == Hold.Reason.INCOMPATIBLE)
                        .map(HoldCount::errorClass)
                        .findAny()
                        .orElse(null));
    }
}
