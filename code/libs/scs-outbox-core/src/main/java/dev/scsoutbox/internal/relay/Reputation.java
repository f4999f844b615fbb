package dev.scsoutbox.internal.relay;

import java.util.concurrent.TimeUnit;

/** How a destination's broker has behaved. */
final class Reputation {
    /** When a page or a call of the listeners has taken this long, the destination stops reading ahead. */
    static final long STALL = TimeUnit.SECONDS.toNanos(1);

    /**
     * Each level of trust has its own lanes and memory, so that hanging destinations, however many, can't use up those
     * of the healthy ones.
     */
    enum Trust {
        PROVEN(16, 48 << 20),
        UNTRIED(8, 12 << 20),
        FAILING(4, 4 << 20);

        final int lanes;
        final long bytes;

        Trust(int lanes, long bytes) {
            this.lanes = lanes;
            this.bytes = bytes;
        }
    }

    private Trust trust = Trust.UNTRIED;
    private long patience = 2 * STALL;
    private long roundTrip = Long.MAX_VALUE;

    Trust trust() {
        return trust;
    }

    /** The least time that the broker has taken to answer a page, or zero. */
    long roundTrip() {
        return roundTrip == Long.MAX_VALUE ? 0 : roundTrip;
    }

    void note(Page finished) {
        if (finished.entries().stream()
                .anyMatch(entry -> entry.failure() != null && entry.failure().holdsDestination())) {
            trust = Trust.FAILING;
        } else if (finished.entries().stream().anyMatch(PageEntry::isAcknowledged)) {
            trust = Trust.PROVEN;
            roundTrip = Math.min(roundTrip, finished.roundTrip());
        }
    }

    /**
     * Whether to give up on a page after the broker has been silent for this many nanoseconds. The limit doubles each
     * time, so that a broker that is merely slow is eventually given enough time.
     */
    boolean losesPatience(long silence) {
        if (silence < patience) {
            return false;
        }
        patience *= 2;
        return true;
    }
}
