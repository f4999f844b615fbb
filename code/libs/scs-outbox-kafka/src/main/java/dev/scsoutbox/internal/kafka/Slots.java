package dev.scsoutbox.internal.kafka;

import java.util.BitSet;

/**
 * Numbers the transactional producers, always with the lowest number that is free. So a producer that replaces a failed one gets
 * its transactional id, and ends the transaction that it left open.
 */
final class Slots {

    private final BitSet taken = new BitSet();

    /** A number that is in use. */
    final class Slot {

        private final int number;

        private Slot(int number) {
            this.number = number;
        }

        int number() {
            return number;
        }

        void free() {
            synchronized (Slots.this) {
                taken.clear(number);
            }
        }
    }

    synchronized Slot take() {
        int number = taken.nextClearBit(0);
        taken.set(number);
        return new Slot(number);
    }
}
