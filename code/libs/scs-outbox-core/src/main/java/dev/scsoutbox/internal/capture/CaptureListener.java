package dev.scsoutbox.internal.capture;

import dev.scsoutbox.internal.outbox.Outbox;
import java.util.Set;

/** Hears of stored messages, on the caller's thread. */
public interface CaptureListener {
    /** A send has returned, after this many nanoseconds. They don't include an insert that waits for the commit. */
    default void captured(Outbox outbox, long nanos) {}

    /** A message had no transaction to join, and was stored in one of its own. The scope is the kind of place that sent it. */
    default void storedAlone(Outbox outbox, String scope) {}

    /** Messages for these destinations have been committed, or may have been. */
    default void committed(Outbox outbox, Set<String> destinations) {}
}
