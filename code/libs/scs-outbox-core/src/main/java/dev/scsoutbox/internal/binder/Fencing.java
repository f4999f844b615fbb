package dev.scsoutbox.internal.binder;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/**
 * A broker's transactions for one destination, which shut out every publisher but the latest. Two of these objects are
 * equal if a session opened by one can also be used for the other.
 */
public interface Fencing {

    /** Whether the destination's messages must wait if the broker can't fence it. If not, they go out unfenced. */
    boolean isRequired();

    /**
     * Shuts out all earlier sessions for this outbox and destination, and ends the transaction that one may have left open.
     *
     * @param wantsReceipts whether the outbox can make use of receipts
     * @throws Unavailable if the broker refuses, or is set up so that it never could. An outage is a {@link SendFailure}
     */
    Session takeOver(String outboxId, boolean wantsReceipts);

    /** One publisher's use of the destination, from its takeover to its first failure. One thread at a time uses it. */
    interface Session {

        boolean isOpen();

        /** What the broker lacks for receipts, if it keeps none. */
        Optional<String> lacksForReceipts();

        /** The receipt of the last transaction that committed before the takeover, or no bytes. */
        byte[] readReceipt();

        /**
         * Sends as {@link Sender#send} does, but in one transaction, and acknowledges only when that has committed. A refusal aborts it.
         * After any other failure it may have committed or not.
         *
         * @param receipt encodes the receipt for the deliveries that were sent, which is committed together with them
         * @return false if the session had ended or been shut out, so that the rest must be sent in a new session
         */
        boolean send(
                List<Delivery> deliveries, BooleanSupplier permitted, Function<Collection<Delivery>, byte[]> receipt);

        void close();
    }

    /** The broker can't fence the destination. The message names what is missing, and is safe to log. */
    final class Unavailable extends RuntimeException {
        public Unavailable(String missing) {
            super(missing, null, false, false);
        }
    }
}
