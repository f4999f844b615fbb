package dev.scsoutbox.internal.relay;

import dev.scsoutbox.internal.threads.Background;
import dev.scsoutbox.internal.threads.Turns;
import dev.scsoutbox.internal.trace.MessageTracer;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The threads that the relays of all outboxes share.
 *
 * @param steps for a relay's own steps and the renewal of its lease
 * @param store for a survey, a fetch and a delete, of which a relay has one each at a time
 * @param holds for the work on holds
 * @param listeners for interceptors and the archive
 * @param lanes for sending
 * @param crowd how many relays share them, and the memory
 */
record Workers(Executor steps, Executor store, Executor holds, Executor listeners, Lanes lanes, Crowd crowd) {

    private static final int STEPS = 8;
    private static final int STORE_CALLS = 24;
    private static final int LISTENERS = 8;

    /** {@code senders} is the application's own executor for sends, or null if it has none. */
    static Workers on(Background background, @Nullable Executor senders, @Nullable MessageTracer tracer) {
        Executor store = background.pool("store", STORE_CALLS);
        return new Workers(
                background.pool("relay", STEPS),
                store,
                store,
                background.pool("listener", LISTENERS),
                new Lanes(senders != null ? senders : background.threads("sender"), tracer, trust -> trust.lanes),
                new Crowd());
    }

    /**
     * The workers for one relay. Its work on holds runs one task at a time, so that many failing destinations use only
     * one connection between them.
     */
    Workers forOneRelay() {
        return new Workers(steps, store, Turns.strict(holds, 1), Turns.strict(listeners, LISTENERS), lanes, crowd);
    }
}
