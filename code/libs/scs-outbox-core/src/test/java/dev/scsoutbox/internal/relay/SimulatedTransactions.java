package dev.scsoutbox.internal.relay;

import dev.scsoutbox.internal.binder.Delivery;
import dev.scsoutbox.internal.binder.Fencing;
import dev.scsoutbox.internal.binder.SendFailure;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** A broker's transactions for one destination: an epoch that shuts out earlier sessions, and the last receipt. */
final class SimulatedTransactions {

    private final Simulation world;
    private long epoch;
    private byte[] receipt = new byte[0];

    SimulatedTransactions(Simulation world) {
        this.world = world;
    }

    /** What one sender of one instance sees of them. */
    record For(SimulatedTransactions broker, SimulatedSender sender) implements Fencing {
        @Override
        public boolean isRequired() {
            return true;
        }

        @Override
        public Fencing.Session takeOver(String outboxId, boolean wantsReceipts) {
            return sender.instance().call("takeover", false, () -> broker.new Session(sender, ++broker.epoch));
        }
    }

    private final class Session implements Fencing.Session {

        private final SimulatedSender sender;
        private final long own;
        private boolean open = true;

        Session(SimulatedSender sender, long own) {
            this.sender = sender;
            this.own = own;
        }

        /** The pool closes idle producers. */
        @Override
        public boolean isOpen() {
            open &= !world.strikes(30);
            return open;
        }

        @Override
        public Optional<String> lacksForReceipts() {
            return Optional.empty();
        }

        @Override
        public byte[] readReceipt() {
            return sender.instance()
                    .call("receipt", false, () -> world.bug == Bug.A_TAKEOVER_READS_NO_RECEIPT ? new byte[0] : receipt);
        }

        @Override
        public boolean send(
                List<Delivery> deliveries, BooleanSupplier permitted, Function<Collection<Delivery>, byte[]> receipts) {
            open = false;
            List<Ledger.Attempt> written = new ArrayList<>();
            sender.write(deliveries, permitted, written::add, attempt -> {});
            if (deliveries.stream().anyMatch(delivery -> delivery.failure() != null)) {
                return true;
            }
            byte[] next = receipts.apply(
                    written.stream().map(Ledger.Attempt::delivery).toList());
            boolean committed;
            try {
                committed = sender.instance().call("commit", false, () -> commit(written, next));
            } catch (IllegalStateException e) {
                throw world.bug == Bug.AN_UNKNOWN_OUTCOME_COUNTS_AS_AN_ABORT
                        ? SendFailure.refused("It may have committed")
                        : e;
            }
            if (committed) {
                receipt = world.bug == Bug.THE_RECEIPT_FOLLOWS_THE_COMMIT ? next : receipt;
                written.forEach(attempt -> attempt.delivery().acknowledge());
            }
            open = committed;
            return committed;
        }

        @Override
        public void close() {
            open = false;
        }

        private boolean commit(List<Ledger.Attempt> written, byte[] next) {
            if (own != epoch && world.bug != Bug.A_TAKEOVER_SHUTS_NOBODY_OUT) {
                return false;
            }
            written.forEach(world.ledger::delivered);
            receipt = world.bug == Bug.THE_RECEIPT_FOLLOWS_THE_COMMIT ? receipt : next;
            return true;
        }
    }
}
