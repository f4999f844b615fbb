package dev.scsoutbox.schedule;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.internal.outbox.Outbox;
import dev.scsoutbox.internal.outbox.Outboxes;
import dev.scsoutbox.internal.store.Appointment;
import dev.scsoutbox.internal.transaction.Batch;
import dev.scsoutbox.internal.transaction.Standing;
import dev.scsoutbox.internal.transaction.TransactionTracker;
import java.util.Optional;

/** Cancels messages that were sent with {@link OutboxMessage#DELIVER_AT_HEADER} and {@link OutboxMessage#NAME_HEADER}. */
public final class OutboxSchedule {

    private final Outboxes outboxes;
    private final TransactionTracker transactions;

    OutboxSchedule(Outboxes outboxes, TransactionTracker transactions) {
        this.outboxes = outboxes;
        this.transactions = transactions;
    }

    /**
     * Takes back every message of this name that is not yet due, as part of the current transaction. If that rolls back, they stay scheduled.
     *
     * @return whether it was in time. If not, the message is on its way or published, or there was none of this name
     * @throws org.springframework.transaction.IllegalTransactionStateException unless a writable transaction on the outbox's database is open
     */
    public boolean cancel(String name) {
        String wanted = Appointment.checkName(name);
        Outbox outbox = outboxes.current();
        Standing standing = transactions.standing(outbox.store().resourceKey());
        Optional.ofNullable(standing.problem())
                .or(outbox.store()::checkTransaction)
                .ifPresent(problem -> {
                    throw problem.exception();
                });
        Batch batch = standing.batch();
        boolean unstored = batch != null && batch.cancel(wanted);
        return outbox.timetable().map(timetable -> timetable.cancel(wanted) > 0).orElse(false) || unstored;
    }
}
