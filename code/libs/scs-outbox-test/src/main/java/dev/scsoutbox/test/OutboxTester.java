package dev.scsoutbox.test;

import static java.util.Objects.requireNonNull;
import static org.awaitility.Awaitility.await;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.internal.codec.MessageCodec;
import dev.scsoutbox.internal.codec.RowContent;
import dev.scsoutbox.internal.operations.Expiry;
import dev.scsoutbox.internal.outbox.Outbox;
import dev.scsoutbox.internal.outbox.Outboxes;
import dev.scsoutbox.internal.relay.LocalRelay;
import dev.scsoutbox.internal.store.Appointment;
import dev.scsoutbox.internal.store.OperationsStore;
import dev.scsoutbox.internal.store.Pauses;
import dev.scsoutbox.internal.store.PlainOperationsStore;
import dev.scsoutbox.internal.transaction.Batch;
import dev.scsoutbox.internal.transaction.TransactionTracker;
import dev.scsoutbox.store.Backlog;
import dev.scsoutbox.store.Hold;
import dev.scsoutbox.store.NewMessage;
import dev.scsoutbox.store.Selection;
import dev.scsoutbox.store.StoredMessage;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.messaging.converter.MessageConverter;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Shows a test what is in the outbox, and publishes it on request. */
public final class OutboxTester {

    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final Instant END_OF_TIME = Instant.parse("9999-06-01T00:00:00Z");

    private final Outboxes outboxes;
    private final @Nullable String chosen;
    private final LocalRelay relay;
    private final TransactionTracker transactions;
    private final MessageCodec codec;
    private final MessageConverter converter;
    private final List<Expiry> expiries;

    OutboxTester(
            Outboxes outboxes,
            @Nullable String chosen,
            LocalRelay relay,
            TransactionTracker transactions,
            MessageCodec codec,
            MessageConverter converter,
            List<Expiry> expiries) {
        this.outboxes = outboxes;
        this.chosen = chosen;
        this.relay = relay;
        this.transactions = transactions;
        this.codec = codec;
        this.converter = converter;
        this.expiries = expiries;
    }

    /**
     * Returns a tester whose {@link #pending} and {@link #payloads} show only the named outbox. The injected tester
     * shows all outboxes, one after another.
     */
    public OutboxTester of(String outbox) {
        return new OutboxTester(outboxes, outbox, relay, transactions, codec, converter, expiries);
    }

    /** Returns a binding's messages in order, with those that the current transaction has sent. It needs no broker. */
    public List<OutboxMessage> pending(String binding) {
        return shown().stream()
                .flatMap(outbox -> (showsTheTestsTransaction(outbox)
                                ? outbox.operations().readAsTheCaller()
                                : committed(outbox))
                        .stream())
                .filter(row -> row.bindingName().equalsIgnoreCase(binding))
                .map(row -> decode(
                        row.id(),
                        row.bindingName(),
                        row.destination(),
                        row.capturedAt(),
                        codec.decode(row.destination(), row.headers(), row.payload()),
                        Map.of()))
                .toList();
    }

    /** Returns a binding's scheduled messages by due time, each with its {@link OutboxMessage#DELIVER_AT_HEADER} and any {@link OutboxMessage#NAME_HEADER}. */
    public List<OutboxMessage> scheduled(String binding) {
        return shown().stream()
                .flatMap(outbox -> outbox
                        .timetable()
                        .map(timetable -> timetable.read(showsTheTestsTransaction(outbox)))
                        .orElse(List.of())
                        .stream())
                .filter(sent -> sent.message().bindingName().equalsIgnoreCase(binding))
                .map(sent -> {
                    NewMessage row = sent.message();
                    Map<String, Object> appointment =
                            new HashMap<>(Map.of(OutboxMessage.DELIVER_AT_HEADER, sent.dueAt()));
                    Optional.ofNullable(sent.name())
                            .ifPresent(name -> appointment.put(OutboxMessage.NAME_HEADER, name));
                    return decode(
                            row.id(),
                            row.bindingName(),
                            row.destination(),
                            sent.dueAt(),
                            codec.decode(row.destination(), row.headers(), row.payload()),
                            appointment);
                })
                .toList();
    }

    /** Makes every committed message that is due by this time {@link #pending}, as if the time had come. The database's clock stays as it is. */
    public void advanceTo(Instant time) {
        Instant by = Appointment.rounded(time);
        for (Outbox outbox : outboxes.all()) {
            outbox.timetable()
                    .ifPresent(timetable -> await("the move of scheduled messages")
                            .atMost(PATIENCE)
                            .pollInSameThread()
                            .pollDelay(Duration.ZERO)
                            .pollInterval(Duration.ofMillis(1))
                            .until(() -> timetable.moveDue(by).isEmpty()
                                    && timetable
                                            .next()
                                            .filter(next -> !next.dueAt().isAfter(by))
                                            .isEmpty()));
        }
    }

    /** Returns the payloads of {@link #pending}, converted as a consumer's would be. */
    public <T> List<T> payloads(String binding, Class<T> type) {
        return pending(binding).stream()
                .map(message -> type.isInstance(message.getPayload())
                        ? message.getPayload()
                        : converter.fromMessage(message, type))
                .map(payload ->
                        type.cast(requireNonNull(payload, () -> "A payload can't be converted to " + type.getName())))
                .toList();
    }

    /**
     * Runs the real relay until every committed message is published.
     *
     * @throws AssertionError naming the message, if one is held
     */
    public void publishAll() {
        advanceTo(Instant.now());
        // Holds from an earlier call must not fail this one before they have been tried.
        outboxes.all().stream()
                .map(Outbox::store)
                .forEach(store -> store.backlog().held().forEach(destination -> store.clearHolds(null, destination)));
        relay.start();
        try {
            await("an empty outbox")
                    .atMost(PATIENCE)
                    .pollInSameThread()
                    .pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofMillis(10))
                    .until(() -> outboxes.all().stream()
                            .filter(outbox -> !isDrained(outbox))
                            .toList()
                            .isEmpty());
        } finally {
            relay.stop();
        }
    }

    /** Publishes every message twice, with the same id, to show that a consumer is idempotent. */
    public void publishAllTwice() {
        advanceTo(Instant.now());
        Map<Outbox, List<StoredMessage>> all =
                outboxes.all().stream().collect(Collectors.toMap(outbox -> outbox, outbox -> committed(outbox)));
        publishAll();
        all.forEach((outbox, rows) -> outbox.store()
                .saveAndCommit(rows.stream()
                        .map(row -> new NewMessage(
                                row.id(), row.bindingName(), row.destination(), row.headers(), row.payload()))
                        .toList()));
        publishAll();
    }

    /** Empties the outbox, the scheduled messages, the dead letters, the stored pauses, the archive and the inbox. */
    public void reset() {
        advanceTo(END_OF_TIME);
        for (Outbox outbox : outboxes.all()) {
            OutboxMessageRepository store = outbox.store();
            Backlog backlog = store.backlog();
            backlog.held().forEach(destination -> store.clearHolds(null, destination));
            outbox.state().map(Pauses::new).ifPresent(pauses -> backlog.paused().forEach(pauses::resume));
            for (List<StoredMessage> rows = committed(outbox); !rows.isEmpty(); rows = committed(outbox)) {
                store.delete(rows.stream().collect(Collectors.groupingBy(StoredMessage::destination)).values().stream()
                        .map(some -> Selection.of(Selection.NOT_HELD, some))
                        .toList());
            }
            for (Expiry expiry : expiries) {
                int deleted;
                do {
                    deleted = expiry.deleteSome().applyAsInt(outbox, END_OF_TIME);
                } while (deleted > 0);
            }
        }
    }

    private static List<StoredMessage> committed(Outbox outbox) {
        return new PlainOperationsStore(outbox.store()).readCommitted();
    }

    private static OutboxMessage decode(
            String id,
            String binding,
            String destination,
            Instant time,
            RowContent content,
            Map<String, Object> moreHeaders) {
        Map<String, Object> headers = new HashMap<>(content.readableHeaders());
        headers.putAll(moreHeaders);
        return new OutboxMessage(UUID.fromString(id), binding, destination, time, headers, content.payload());
    }

    private List<Outbox> shown() {
        return chosen == null
                ? outboxes.all()
                : List.of(outboxes.named(chosen)
                        .orElseThrow(() -> new IllegalArgumentException("There is no open outbox " + chosen)));
    }

    /**
     * Whether to read this outbox through the test's own transaction. Among several outboxes, that is only the one that
     * the transaction has sent to. Any messages that wait for the commit are inserted first.
     */
    private boolean showsTheTestsTransaction(Outbox outbox) {
        Optional<Batch> batch = Optional.ofNullable(
                transactions.standing(outbox.store().resourceKey()).batch());
        batch.ifPresent(Batch::insertNow);
        return outboxes.areSeveral()
                ? batch.isPresent() && outbox.store().checkTransaction().isEmpty()
                : TransactionSynchronizationManager.isActualTransactionActive();
    }

    private boolean isDrained(Outbox outbox) {
        OperationsStore store = outbox.operations();
        Backlog backlog = outbox.store().backlog();
        for (Hold hold : store.listHolds(null, "", 1)) {
            if (!store.findPending(List.of(hold.messageId())).isEmpty()) {
                throw new AssertionError("Message %s for %s is held as %s, with %s. The log has more."
                        .formatted(
                                hold.messageId(),
                                hold.destination(),
                                hold.reason().label(),
                                hold.errorClass()));
            }
        }
        for (String destination : backlog.pending()) {
            if (backlog.isPaused(destination) || relay.isPaused(destination)) {
                throw new AssertionError("Destination " + destination + " has messages, and is paused.");
            }
        }
        if (!backlog.pending().isEmpty()) {
            relay.wake(outbox);
        }
        return backlog.pending().isEmpty();
    }
}
