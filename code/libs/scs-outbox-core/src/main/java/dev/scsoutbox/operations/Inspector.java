package dev.scsoutbox.operations;

import static java.util.Objects.requireNonNullElse;

import dev.scsoutbox.internal.codec.MessageCodec;
import dev.scsoutbox.internal.codec.RowContent;
import dev.scsoutbox.internal.codec.TraceContext;
import dev.scsoutbox.internal.outbox.Outbox;
import dev.scsoutbox.internal.serialization.CodecException;
import dev.scsoutbox.internal.store.FencingNotes;
import dev.scsoutbox.internal.store.OperationsStore;
import dev.scsoutbox.internal.store.Summary;
import dev.scsoutbox.store.Backlog;
import dev.scsoutbox.store.Hold;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The reading half of {@link OutboxOperations}. */
record Inspector(Outbox outbox, MessageCodec codec, Predicate<String> pausedByProperty, CdcMode cdc) {

    OutboxStatus status() {
        Backlog backlog = outbox.store().backlog();
        Set<String> names = new TreeSet<>(backlog.pending());
        names.addAll(backlog.held());
        names.addAll(backlog.paused());
        names.remove(Backlog.ALL);
        Instant now = outbox.operations().now();
        List<OutboxStatus.Destination> destinations =
                names.stream().map(name -> destination(name, backlog, now)).toList();
        long counted = destinations.stream()
                .mapToLong(OutboxStatus.Destination::pending)
                .sum();
        boolean exact = destinations.stream().noneMatch(OutboxStatus.Destination::more);
        OutboxStatus.Slot slot = cdc.slot(outbox);
        return new OutboxStatus(
                slot == null ? backlog.claimant() : null,
                backlog.isPaused(Backlog.ALL),
                exact ? counted : Math.max(counted, outbox.store().count(OutboxStatus.EXACT_UP_TO)),
                outbox.operations().countDead(OutboxStatus.EXACT_UP_TO),
                destinations,
                slot,
                outbox.state().map(state -> new FencingNotes(state).all()).orElse(Map.of()));
    }

    /** Leaves out a hold whose message has just gone, and goes on so that a short list means the end. */
    List<HeldMessage> held(ListRequest request) {
        List<HeldMessage> held = new ArrayList<>();
        String after = requireNonNullElse(request.after(), "");
        while (held.size() < request.limit()) {
            List<Hold> holds =
                    outbox.operations().listHolds(request.destination(), after, request.limit() - held.size());
            if (holds.isEmpty()) {
                break;
            }
            Map<String, Summary> messages =
                    outbox
                            .operations()
                            .findPending(holds.stream().map(Hold::messageId).toList())
                            .stream()
                            .collect(Collectors.toMap(Summary::id, message -> message));
            for (Hold hold : holds) {
                Summary message = messages.get(hold.messageId());
                if (message != null) {
                    held.add(new HeldMessage(
                            message.id(),
                            message.destination(),
                            message.bindingName(),
                            hold.reason().label(),
                            hold.reason() == Hold.Reason.UNREACHABLE || hold.reason() == Hold.Reason.INCOMPATIBLE
                                    ? 0
                                    : hold.attempts(),
                            hold.since(),
                            hold.nextAttempt(),
                            hold.errorClass(),
                            traceId(message)));
                }
                after = hold.messageId();
            }
        }
        return held;
    }

    List<DeadLetter> deadLetters(ListRequest request) {
        return outbox
                .operations()
                .listDead(request.destination(), requireNonNullElse(request.after(), ""), request.limit())
                .stream()
                .map(dead -> new DeadLetter(
                        dead.message().id(),
                        dead.message().destination(),
                        dead.message().bindingName(),
                        dead.attempts(),
                        dead.errorClass(),
                        traceId(dead.message()),
                        dead.parkedAt(),
                        dead.reason()))
                .toList();
    }

    MessageDetails details(Summary message, MessageDetails.State state) {
        List<String> headerNames;
        try {
            headerNames = content(message)
                    .map(found ->
                            found.readableHeaders().keySet().stream().sorted().toList())
                    .orElse(List.of());
        } catch (CodecException unreadable) {
            headerNames = List.of();
        }
        return new MessageDetails(
                message.id(),
                state,
                message.destination(),
                message.bindingName(),
                message.capturedAt(),
                message.size(),
                headerNames,
                traceId(message));
    }

    private OutboxStatus.Destination destination(String name, Backlog backlog, Instant now) {
        OperationsStore.Queue queue = outbox.operations().queue(name, OutboxStatus.EXACT_UP_TO + 1);
        Instant unreachableSince = queue.heldGroups() == 0
                ? null
                : outbox.store().holds(name, List.of(Hold.WHOLE_DESTINATION)).stream()
                        .filter(hold -> hold.reason() == Hold.Reason.UNREACHABLE)
                        .map(Hold::since)
                        .findFirst()
                        .orElse(null);
        double age = queue.oldest() == null
                ? 0
                : Math.max(0, Duration.between(queue.oldest(), now).toMillis()) / 1000.0;
        return new OutboxStatus.Destination(
                name,
                Math.min(queue.pending(), OutboxStatus.EXACT_UP_TO),
                queue.pending() > OutboxStatus.EXACT_UP_TO,
                age,
                queue.heldGroups(),
                backlog.isPaused(name) || pausedByProperty.test(name),
                unreachableSince,
                queue.missing());
    }

    private @Nullable String traceId(Summary message) {
        return content(message)
                .map(RowContent::trace)
                .map(TraceContext::traceId)
                .orElse(null);
    }

    private Optional<RowContent> content(Summary message) {
        try {
            return Optional.of(codec.decode(message.destination(), message.headers(), new byte[0]));
        } catch (CodecException unreadable) {
            return Optional.empty();
        }
    }
}
