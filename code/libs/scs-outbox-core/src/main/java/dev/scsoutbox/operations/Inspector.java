package dev.scsoutbox.operations;

import static java.util.Objects.requireNonNullElse;

import dev.scsoutbox.internal.codec.MessageCodec;
import dev.scsoutbox.internal.codec.RowContent;
import dev.scsoutbox.internal.codec.TraceContext;
import dev.scsoutbox.internal.outbox.Outbox;
import dev.scsoutbox.internal.serialization.CodecException;
import dev.scsoutbox.internal.store.ArchiveReader;
import dev.scsoutbox.internal.store.OperationsStore;
import dev.scsoutbox.internal.store.Summary;
import dev.scsoutbox.internal.store.Timetable;
import dev.scsoutbox.store.Hold;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists and describes messages, without their payloads, keys or headers' values. */
record Inspector(Outbox outbox, MessageCodec codec) {

    /**
     * Lists held messages. It skips a hold whose message has just gone and reads further holds in its place, so a list
     * that is shorter than the limit always means that there are no more.
     */
    List<HeldMessage> held(ListRequest request) {
        List<HeldMessage> held = new ArrayList<>();
        String after = requireNonNullElse(request.after(), "");
        while (held.size() < request.limit()) {
            List<Hold> holds =
                    outbox.operations().listHolds(request.destination(), after, request.limit() - held.size());
            if (holds.isEmpty()) {
                break;
            }
            held.addAll(describe(holds).values());
            after = holds.get(holds.size() - 1).messageId();
        }
        return held;
    }

    List<DeadLetter> deadLetters(ListRequest request) {
        return outbox
                .operations()
                .listDead(request.destination(), requireNonNullElse(request.after(), ""), request.limit())
                .stream()
                .map(this::deadLetter)
                .toList();
    }

    /** Describes pending messages. There must be at least one, and all must be of one destination. */
    List<MessageDetails> pending(List<Summary> messages, boolean paused) {
        Set<Long> groups = Stream.concat(
                        Stream.of(Hold.WHOLE_DESTINATION), messages.stream().map(Summary::heldIn))
                .collect(Collectors.toSet());
        Map<Long, HeldMessage> held = new HashMap<>();
        describe(outbox.store().holds(messages.get(0).destination(), groups))
                .forEach((hold, first) -> held.put(hold.group(), first));
        return messages.stream()
                .map(message -> details(
                        message,
                        MessageDetails.State.PENDING,
                        null,
                        new MessageDetails.Waiting(
                                paused, held.getOrDefault(message.heldIn(), held.get(Hold.WHOLE_DESTINATION))),
                        null,
                        null))
                .toList();
    }

    List<ScheduledMessage> scheduled(ListRequest request) {
        return outbox
                .timetable()
                .map(timetable -> timetable.list(request.destination(), request.after(), request.limit()))
                .orElse(List.of())
                .stream()
                .map(entry -> {
                    Summary message = entry.message();
                    return new ScheduledMessage(
                            message.id(),
                            message.destination(),
                            message.bindingName(),
                            message.capturedAt(),
                            entry.dueAt(),
                            traceId(message));
                })
                .toList();
    }

    MessageDetails scheduled(Timetable.Entry entry) {
        return details(entry.message(), MessageDetails.State.SCHEDULED, entry.dueAt(), null, null, null);
    }

    MessageDetails dead(OperationsStore.Dead dead) {
        return details(dead.message(), MessageDetails.State.DEAD, null, null, deadLetter(dead), null);
    }

    MessageDetails archived(ArchiveReader.Published found) {
        return details(
                found.message(),
                MessageDetails.State.ARCHIVED,
                null,
                null,
                null,
                new MessageDetails.Published(found.at(), found.partition(), found.offset()));
    }

    /** Describes each hold's message, in the order of the holds. A hold whose message has gone is left out. */
    private Map<Hold, HeldMessage> describe(List<Hold> holds) {
        Map<String, Summary> messages =
                outbox
                        .operations()
                        .findPending(holds.stream().map(Hold::messageId).toList())
                        .stream()
                        .collect(Collectors.toMap(Summary::id, message -> message));
        Map<Hold, HeldMessage> described = new LinkedHashMap<>();
        for (Hold hold : holds) {
            Summary message = messages.get(hold.messageId());
            if (message != null) {
                boolean counts = hold.reason() == Hold.Reason.REFUSED || hold.reason() == Hold.Reason.UNREADABLE;
                described.put(
                        hold,
                        new HeldMessage(
                                message.id(),
                                message.destination(),
                                message.bindingName(),
                                hold.reason().label(),
                                counts ? hold.attempts() : 0,
                                hold.since(),
                                hold.nextAttempt(),
                                hold.errorClass(),
                                traceId(message),
                                Advice.on(hold.reason(), hold.errorClass())));
            }
        }
        return described;
    }

    private DeadLetter deadLetter(OperationsStore.Dead dead) {
        Summary message = dead.message();
        return new DeadLetter(
                message.id(),
                message.destination(),
                message.bindingName(),
                dead.attempts(),
                dead.errorClass(),
                traceId(message),
                dead.parkedAt(),
                dead.reason());
    }

    private MessageDetails details(
            Summary message,
            MessageDetails.State state,
            @Nullable Instant dueAt,
            MessageDetails.@Nullable Waiting waiting,
            @Nullable DeadLetter deadLetter,
            MessageDetails.@Nullable Published published) {
        List<String> headerNames = read(
                        message,
                        content -> content.readableHeaders().keySet().stream()
                                .sorted()
                                .toList())
                .orElse(List.of());
        return new MessageDetails(
                message.id(),
                state,
                message.destination(),
                message.bindingName(),
                message.capturedAt(),
                message.size(),
                headerNames,
                traceId(message),
                dueAt,
                waiting,
                deadLetter,
                published);
    }

    private @Nullable String traceId(Summary message) {
        return read(message, content -> content)
                .map(RowContent::trace)
                .map(TraceContext::traceId)
                .orElse(null);
    }

    private <T> Optional<T> read(Summary message, Function<RowContent, T> part) {
        try {
            return Optional.of(part.apply(codec.decode(message.destination(), message.headers(), new byte[0])));
        } catch (CodecException unreadable) {
            return Optional.empty();
        }
    }
}
