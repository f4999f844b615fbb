package dev.scsoutbox.benchmark;

import java.util.function.IntConsumer;
import org.springframework.transaction.support.TransactionTemplate;

/** A way to publish messages while they are being written. */
interface LiveContender {

    Live start(Workload workload, Sink sink);

    boolean keepsOrder();

    /** A running application; {@code send} stores the message with a number in the current transaction. */
    record Live(TransactionTemplate transactions, IntConsumer send, Runnable stop) implements AutoCloseable {

        void commit(int number) {
            transactions.executeWithoutResult(status -> send.accept(number));
        }

        @Override
        public void close() {
            stop.run();
        }
    }
}
