package dev.scsoutbox.internal.actuator;

import dev.scsoutbox.operations.OutboxStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How one outbox is doing. Health, the endpoint and the page all show this, so they can't disagree.
 *
 * @param description the state in a sentence
 * @param problem the description if the state degrades health, and otherwise null
 * @param states the state of each destination
 * @param status null if the store can't be read
 */
record Verdict(
        String name,
        State state,
        String description,
        @Nullable String problem,
        Map<String, State> states,
        @Nullable OutboxStatus status) {

    /**
     * How long a message may wait before something counts as wrong. Under default settings, the next poll comes and a
     * dead instance's lease expires within this time.
     */
    private static final Duration PATIENCE = Duration.ofSeconds(15);

    static Verdict unreadable(String name, String why) {
        return new Verdict(name, State.UNREADABLE, why, why, Map.of(), null);
    }

    /** {@code tellsPublisher} is false for a store of the application's own, which can't say whether anybody is publishing. */
    static Verdict of(String name, OutboxStatus status, Duration maxAge, boolean tellsPublisher) {
        if (status.otherOwner() != null) {
            return new Verdict(
                    name,
                    State.FOREIGN,
                    "The outbox belongs to " + status.otherOwner() + ". Ask that application.",
                    null,
                    Map.of(),
                    status);
        }
        String slotProblem = status.cdc() != null ? status.cdc().problem() : null;
        boolean nobody = tellsPublisher && status.cdc() == null && status.publisher() == null;
        Map<String, State> states = new TreeMap<>();
        status.destinations()
                .forEach(each -> states.put(
                        each.name(),
                        slotProblem != null ? State.DISCONNECTED : stateOf(each, status.time(), nobody, maxAge)));
        if (slotProblem != null) {
            return new Verdict(name, State.DISCONNECTED, slotProblem, slotProblem, states, status);
        }

        State state = states.values().stream()
                .reduce(
                        status.allPaused() ? State.PAUSED : State.EMPTY,
                        BinaryOperator.minBy(Comparator.<State>naturalOrder()));
        List<String> sentences =
                new ArrayList<>(List.of(describe(state, status, Collections.frequency(states.values(), state))));
        boolean overdue = isOver(status.overdueSeconds(), PATIENCE);
        if (overdue) {
            State ofScheduled = nobody ? State.UNATTENDED : State.BEHIND;
            if (ofScheduled.compareTo(state) < 0) {
                state = ofScheduled;
                sentences.clear();
            }
            sentences.add(
                    "A scheduled message has been due for %d seconds. No instance publishes, or a transaction that has cancelled it is still open."
                            .formatted((long) status.overdueSeconds()));
        }
        Optional<OutboxStatus.Destination> late =
                status.furthestBehind().filter(oldest -> isOver(oldest.oldestAgeSeconds(), maxAge));
        late.map(Verdict::describeWait).ifPresent(sentences::add);
        String description = String.join(" ", sentences);
        boolean degraded = late.isPresent() || (overdue && isOver(status.overdueSeconds(), maxAge));
        return new Verdict(name, state, description, degraded ? description : null, states, status);
    }

    private static State stateOf(
            OutboxStatus.Destination destination, Instant now, boolean nobodyPublishes, Duration maxAge) {
        if (destination.paused()) {
            return State.PAUSED;
        }
        if (destination.pending() == 0) {
            return State.EMPTY;
        }
        // It is normal that no instance has the lease while all remaining messages wait for their next attempt.
        Instant nextAttempt = destination.nextAttempt();
        if (nobodyPublishes
                && (nextAttempt != null
                        ? nextAttempt.plus(PATIENCE).isBefore(now)
                        : isOver(destination.oldestAgeSeconds(), PATIENCE))) {
            return State.UNATTENDED;
        }
        if (destination.heldGroups() > 0) {
            return destination.unreachableSince() != null ? State.UNREACHABLE : State.HELD;
        }
        return isOver(destination.oldestAgeSeconds(), Collections.min(List.of(PATIENCE, maxAge)))
                ? State.BEHIND
                : State.FLOWING;
    }

    private static String describe(State state, OutboxStatus status, int destinations) {
        String some = Words.count(destinations, "destination");
        return switch (state) {
            case UNATTENDED ->
                "Nobody is publishing. Check that an instance runs with publishing enabled, and that neither a property nor its schedule keeps it waiting.";
            case UNREACHABLE -> some + " can't be reached.";
            case HELD -> "A message that failed holds up its group in " + some + ".";
            case BEHIND -> "Messages are waiting in " + some + ".";
            case PAUSED ->
                status.allPaused() ? "All destinations are paused." : "Publishing is paused for " + some + ".";
            case FLOWING -> "No message has waited long.";
            default -> "Nothing is pending.";
        };
    }

    private static String describeWait(OutboxStatus.Destination oldest) {
        return "A message for %s has waited %d seconds.".formatted(oldest.name(), (long) oldest.oldestAgeSeconds())
                + (oldest.missing() != null ? " It needs an instance that has " + oldest.missing() : "");
    }

    private static boolean isOver(double seconds, Duration limit) {
        return seconds * 1000 > limit.toMillis();
    }
}
