package dev.scsoutbox.internal.relay;

import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import dev.scsoutbox.internal.store.Repairs;
import dev.scsoutbox.store.Hold;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Gives up on a message after too many refusals. An outage is not the message's fault, and never counts. */
record Parking(@Nullable Integer maxAttempts, Repairs repairs) {

    Parking {
        OutboxConfigurationException.check(
                maxAttempts == null || repairs.keepsDeadLetters(),
                "publishing.retry.max-attempts",
                maxAttempts,
                "nothing, since this store has no dead letters");
    }

    /** Returns whether it parked the hold's message. */
    boolean consider(Hold hold, Instant now) {
        return maxAttempts != null
                && hold.reason() == Hold.Reason.REFUSED
                && !hold.errorClass().equals(SendFailure.PushedBack.class.getName())
                && hold.attempts() >= maxAttempts
                && repairs.park(
                        hold.destination(),
                        hold.messageId(),
                        "scs-outbox.publishing.retry.max-attempts was reached",
                        now);
    }
}
