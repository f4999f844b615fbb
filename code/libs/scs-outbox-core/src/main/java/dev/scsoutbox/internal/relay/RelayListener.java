package dev.scsoutbox.internal.relay;

import dev.scsoutbox.internal.binder.Delivery;
import dev.scsoutbox.internal.outbox.Outbox;
import dev.scsoutbox.store.Hold;
import java.util.List;

/** Hears what the relay does. Calls for different destinations may come at the same time. */
public interface RelayListener {

    /**
     * Called with published messages of one destination, before they are deleted. An exception is logged, and never
     * causes a resend.
     */
    default void published(Outbox outbox, List<Delivery> messages) {}

    /** An interceptor, or a listener's {@link #published}, threw. */
    default void postSendFailed(Outbox outbox, String interceptor, String destination) {}

    /** A message has failed, and holds its group or its destination. */
    default void held(Outbox outbox, Hold hold) {}

    /** The relay has nothing left to send, after working for this long. */
    default void idle(Outbox outbox, long nanos) {}
}
