package dev.scsoutbox.internal.binder;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** A broker's transactions for one destination, which shut out every publisher but the latest. Two are equal if a session of one serves both. */
public interface Fencing {

    /** Whether the destination must wait if the broker can't fence it. If not, it is published to as any other. */
    boolean isRequired();

    /**
     * Shuts out all earlier sessions for this outbox and destination, and ends the transaction that one may have left open.
     *
     * @param wantsReceipts whether the outbox can make use of them
     * @throws Unavailable if the broker refuses, or is set up so that it never could. An outage is a {@link SendFailure}
     */
    Session takeOver(String outboxId, boolean wantsReceipts);

    /** One publisher's time, from its takeover to its first failure. One thread uses it at a time. */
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
         * @param receipt gives what to commit together with the deliveries that were sent
         * @return false if the session had ended or been shut out, so that the rest must go in another
         */
        boolean send(
                List<Delivery> deliveries, BooleanSupplier permitted, Function<Collection<Delivery>, byte[]> receipt);

        void close();
    }

    /** Its text names what is missing, and is safe to log. */
    final class Unavailable extends RuntimeException {
        public Unavailable(String missing) {
            super(missing, null, false, false);
        }
    }
}
