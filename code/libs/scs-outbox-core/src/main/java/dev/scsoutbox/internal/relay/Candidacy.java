package dev.scsoutbox.internal.relay;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** When this instance asks for the lease, and when it leaves it to others. */
final class Candidacy {
    private static final long MIN_RETRY = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long MAX_RETRY = TimeUnit.SECONDS.toNanos(1);

    /** How long a holder publishes before it gives way. That doubles each time, since there may be nobody to give way to. */
    private static final long MIN_TURN = TimeUnit.SECONDS.toNanos(2);

    private static final long MAX_TURN = 4 * MIN_TURN;

    /** Long enough for every instance that has work to ask. */
    private static final long ABSENCE = MAX_RETRY + 2 * MIN_RETRY;

    /** How long a refusal says who has the lease, and how long an instance that lacked something asks for no hand-over. */
    private static final long RIVALRY = TimeUnit.SECONDS.toNanos(15);

    private static final long MODESTY = TimeUnit.MINUTES.toNanos(5);

    private final Lease lease;
    private final RelayClock clock;
    private long retry = MIN_RETRY;
    private long notBefore;
    private long turn = MIN_TURN;
    private long grantedAt;
    private long absence;
    private volatile @Nullable String claimant;
    private volatile long rivalUntil;
    private volatile long modestUntil;
    private volatile long seekUntil;

    Candidacy(Lease lease, RelayClock clock) {
        this.lease = lease;
        this.clock = clock;
    }

    boolean tryForTheLease() {
        if (lease.tryAcquire()) {
            grantedAt = clock.nanos();
            rivalUntil = 0;
            seekUntil = 0;
            return true;
        }
        // Two instances that each lack something could otherwise pass the lease between them, and keep it from a third
        // that has it.
        notBefore =
                clock.nanos() + (clock.nanos() < modestUntil ? ABSENCE + (long) (ABSENCE * clock.jitter()) : MIN_RETRY);
        rivalUntil = clock.nanos() + RIVALRY;
        turn = MIN_TURN;
        return false;
    }

    /** When to ask again after a no. */
    long nextTry() {
        long next = clock.nanos() + retry;
        retry = Math.min(2 * retry, MAX_RETRY);
        return next;
    }

    /** Takes the latest claim, from a survey. */
    void saw(@Nullable String latest) {
        claimant = latest;
    }

    /** The claim of another instance that has lately had the lease when this one wanted it. Any thread may ask. */
    Optional<String> rival() {
        long now = clock.nanos();
        return Optional.ofNullable(claimant)
                .filter(claim -> now < rivalUntil
                        && now >= modestUntil
                        && !claim.equals(lease.claim().name()));
    }

    /** The holder has been asked to hand over within this time. Any thread may say so. */
    void seek(Duration patience) {
        seekUntil = clock.nanos() + patience.toNanos();
    }

    /** When to look again although no work was seen, so as not to miss a hand-over. */
    long nextLook() {
        if (clock.nanos() >= seekUntil) {
            return RelayClock.NEVER;
        }
        return clock.nanos() + MIN_RETRY;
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
    void stepAside() {
        absence = ABSENCE;
    }

    /** The same, because it lacks something that another instance may have. */
    void giveWay() {
        stepAside();
        modestUntil = clock.nanos() + MODESTY;
        turn = Math.min(2 * turn, MAX_TURN);
    }
}
