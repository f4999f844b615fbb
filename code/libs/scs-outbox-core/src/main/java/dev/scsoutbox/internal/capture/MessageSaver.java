package dev.scsoutbox.internal.capture;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.internal.capture.Places.Place;
import dev.scsoutbox.internal.outbox.Outbox;
import dev.scsoutbox.internal.store.Appointment;
import dev.scsoutbox.internal.store.Captured;
import dev.scsoutbox.internal.store.Timetable;
import dev.scsoutbox.internal.transaction.Batch;
import dev.scsoutbox.internal.transaction.Standing;
import dev.scsoutbox.internal.transaction.TransactionTracker;
import dev.scsoutbox.store.NewMessage;
import dev.scsoutbox.store.UnusableTransaction;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.core.log.LogFormatUtils;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Adds an encoded message to its transaction's batch. A send without a usable transaction throws, except in places
 * where the framework would swallow the exception. There the message is stored in a transaction of its own.
 */
final class MessageSaver {
    private static final Log logger = LogFactory.getLog(MessageSaver.class);

    /** The most places that are warned about. It is limited because every transaction may have a different name. */
    private static final int MAX_PLACES = 1000;

    private static final String AFTER_COMMIT = "after-commit";

    private final TransactionTracker transactions;
    private final Places places;
    private final List<CaptureListener> listeners;
    private final Set<Place> logged = ConcurrentHashMap.newKeySet();

    MessageSaver(TransactionTracker transactions, Places places, List<CaptureListener> listeners) {

        this.transactions = transactions;
        this.places = places;
        this.listeners = listeners;
    }

    void save(Outbox outbox, NewMessage message, @Nullable Appointment appointment) {
        OutboxMessageRepository store = outbox.store();
        Batch.Saver saver = new Into(outbox, listeners);
        Standing standing = transactions.standing(store.resourceKey());
        Batch batch = standing.batch();
        UnusableTransaction problem = standing.problem();
        if (problem == null
                && (batch == null
                        || !batch.hasSentTo(saver)
                        || !TransactionSynchronizationManager.isActualTransactionActive())) {
            problem = store.checkTransaction().orElse(null);
        }
        if (problem == null) {
            (batch != null ? batch : transactions.adopt())
                    .add(new Captured(message, unlessDue(outbox, batch, appointment)), saver);
            return;
        }
        Place place = placeThatNeedsNone(problem).orElseThrow(problem::exception);
        if (unlessDue(outbox, null, appointment) != null) {
            timetableOf(outbox).saveAndCommit(new Captured(message, appointment));
        } else {
            store.saveAndCommit(List.of(message));
        }
        saver.committed(Set.of(message.destination()));
        listeners.forEach(listener -> listener.storedAlone(outbox, place.scope()));
        if (logged.size() < MAX_PLACES && logged.add(place)) {
            warn(place, message.bindingName());
        }
    }

    /**
     * Returns the appointment, or null if the message is due already. Such a message is stored like an unscheduled one,
     * and so keeps its order among its transaction's messages. But it must not overtake a message that was scheduled for the same time. The store's clock decides what is due, but it is asked
     * only if this instance's clock says so too. If this clock is behind, the message goes to the timetable and the
     * mover brings it over a moment later.
     */
    private static @Nullable Appointment unlessDue(
            Outbox outbox, @Nullable Batch batch, @Nullable Appointment appointment) {
        if (appointment == null) {
            return null;
        }
        Timetable timetable = timetableOf(outbox);
        boolean due = !appointment.dueAt().isAfter(Instant.now().plusMillis(1))
                && (batch == null || !batch.hasWaiting(appointment.dueAt()))
                && timetable.hasPassed(appointment.dueAt());
        return due ? null : appointment;
    }

    private static Timetable timetableOf(Outbox outbox) {
        return outbox.timetable()
                .orElseThrow(() -> new IllegalStateException(
                        "A store of the application's own has no scheduled messages. Leave out the header "
                                + OutboxMessage.DELIVER_AT_HEADER + "."));
    }

    private record Into(Outbox outbox, List<CaptureListener> listeners) implements Batch.Saver {
        @Override
        public void insert(List<Captured> messages) {
            List<NewMessage> atOnce = messages.stream()
                    .filter(sent -> sent.appointment() == null)
                    .map(Captured::message)
                    .toList();
            if (!atOnce.isEmpty()) {
                outbox.store().save(atOnce);
            }
            if (atOnce.size() < messages.size()) {
                timetableOf(outbox)
                        .save(messages.stream()
                                .filter(sent -> sent.appointment() != null)
                                .toList());
            }
        }

        @Override
        public void commitLeftovers() {
            outbox.store().saveAndCommit(List.of());
        }

        @Override
        public void committed(Set<String> destinations) {
            listeners.forEach(listener -> listener.committed(outbox, destinations));
        }
    }

    private Optional<Place> placeThatNeedsNone(UnusableTransaction problem) {
        return switch (problem) {
            case COMPLETED ->
                Optional.of(new Place(AFTER_COMMIT, transactions.name().orElse("a transaction")));
            case NONE, REACTIVE -> places.current();
            default -> Optional.empty();
        };
    }

    private static void warn(Place place, String binding) {
        String advice = switch (place.scope()) {
            case AFTER_COMMIT ->
                "an after-commit callback of %s. To make it atomic, send before the commit: from the method itself, an @EventListener or the phase BEFORE_COMMIT";
            case "consumer" ->
                "the consumer of %s. To make it atomic, turn on scs-outbox.inbox.enabled, or send from a @Transactional method";
            default ->
                "the " + place.scope()
                        + " %s. To make it atomic, send through StreamBridge from a @Transactional method";
        };
        logger.warn(
                "A message for %s was stored in a transaction of its own, so it is durable but not atomic with any business write. It came from %s"
                        .formatted(
                                LogFormatUtils.formatValue(binding, -1, true),
                                advice.formatted(LogFormatUtils.formatValue(place.name(), -1, true))));
    }
}
