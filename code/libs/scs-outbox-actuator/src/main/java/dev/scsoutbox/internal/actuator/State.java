package dev.scsoutbox.internal.actuator;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** How an outbox or one of its destinations is doing, from the worst to the best. An outbox is in the state of its worst destination. */
enum State {
    /** The store doesn't answer, or the outbox can't be opened. */
    UNREADABLE,
    /** CDC's slot isn't streaming. */
    DISCONNECTED,
    /** Messages are due, and no instance is publishing. */
    UNATTENDED,
    UNREACHABLE,
    HELD,
    /** Messages wait for longer than they would in steady flow. */
    BEHIND,
    PAUSED,
    FLOWING,
    /** Nothing is pending. */
    EMPTY,
    /** The outbox belongs to another application. */
    FOREIGN;

    @JsonValue
    String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
