package dev.scsoutbox.internal.relay;

import java.util.concurrent.TimeUnit;

/** When this instance asks for the lease, and when it leaves it to others. */
final class Candidacy {
    private static final long MIN_RETRY = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long MAX_RETRY = TimeUnit.SECONDS.toNanos(1);

    /** How long a holder publishes before it gives way. That doubles each time, since there may be nobody to give way to. */
    private static final long MIN_TURN = TimeUnit.SECONDS.toNanos(2);

    private static final long MAX_TURN = 4 * MIN_TURN;

    /** Long enough for every instance that has work to ask. */
    private static final long ABSENCE = MAX_RETRY + 2 * MIN_RETRY;

    private final Lease lease;
    private final RelayClock clock;
    private long retry = MIN_RETRY;
    private long notBefore;
    private long turn = MIN_TURN;
    private long grantedAt;
    private long absence;

    Candidacy(Lease lease, RelayClock clock) {
        this.lease = lease;
        this.clock = clock;
    }

    boolean tryForTheLease() {
        if (lease.tryAcquire()) {
            grantedAt = clock.nanos();
            return true;
        }
        notBefore = clock.nanos() + MIN_RETRY;
        turn = MIN_TURN;
        return false;
    }

    /** When to ask again after a no. */
    long nextTry() {
        long next = clock.nanos() + retry;
        retry = Math.min(2 * retry, MAX_RETRY);
        return next;
    }

    /** There is new work. */
    void hurry() {
        retry = MIN_RETRY;
    }

    long notBefore() {
        return notBefore;
    }

    /** Takes the time from which another instance could do what this one can't. */
    long giveWayAt(long wanted) {
        return Math.max(wanted, grantedAt + turn);
    }

    void released() {
        notBefore = clock.nanos() + absence;
        absence = 0;
    }

    /** Has it stay away for a moment after the next release. */
    void giveWay() {
        absence = ABSENCE;
        turn = Math.min(2 * turn, MAX_TURN);
    }
}
