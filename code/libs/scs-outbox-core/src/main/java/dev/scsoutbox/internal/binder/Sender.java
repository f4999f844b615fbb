package dev.scsoutbox.internal.binder;

import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Hands messages to a broker and waits for its acknowledgements. It is called from several threads. */
public interface Sender {

    /**
     * Whether {@link #send} can be given many messages at once. If so, the sender must ensure that no message overtakes
     * a failed one of its group.
     */
    boolean pipelines();

    /**
     * Sends messages of one destination, in order, and returns when nothing is in flight any more. It acknowledges
     * each delivery that the broker has stored durably, and fails each that it knows to be at fault.
     *
     * @param permitted asked before each message; once it says no, the rest stay unsent
     * @throws SendFailure at a failure that it can't put down to one message
     */
    void send(List<Delivery> deliveries, BooleanSupplier permitted);

    /**
     * Returns the fencing for these messages of one destination, if the destination is to be fenced. They must then be
     * sent through that, and not through {@link #send}. This method may contact the broker.
     */
    default Optional<Fencing> fencing(List<Delivery> deliveries) {
        return Optional.empty();
    }

    /** Drops its connections without waiting for what is in flight. A later send opens new ones. */
    void disconnect();
}
