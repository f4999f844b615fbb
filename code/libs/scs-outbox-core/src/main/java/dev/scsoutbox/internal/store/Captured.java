package dev.scsoutbox.internal.store;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.store.NewMessage;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A captured message that is yet to be inserted. One that has an appointment goes to the {@link Timetable}, and any other to the outbox. */
public record Captured(NewMessage message, @Nullable Appointment appointment) {

    /** Throws unless it is scheduled. */
    public Instant dueAt() {
        return requireNonNull(appointment).dueAt();
    }

    public @Nullable String name() {
        return appointment != null ? appointment.name() : null;
    }
}
