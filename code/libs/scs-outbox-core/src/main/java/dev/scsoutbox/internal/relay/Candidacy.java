package dev.scsoutbox.internal.relay;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Decides when this instance asks for the lease, and when it leaves the lease to other instances. */
final class Candidacy {
    private static final long MIN_RETRY = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long MAX_RETRY = TimeUnit.SECONDS.toNanos(1);

    /**
     * The least time for which this instance keeps the lease before it gives way to one that may have what it lacks.
     * The time doubles whenever it gives way, up to {@link #MAX_TURN}, since there may be no such instance.
     */
    private static final long MIN_TURN = TimeUnit.SECONDS.toNanos(2);

    private static final long MAX_TURN = 4 * MIN_TURN;

    /** How long to stay away from the lease so that every other instance with work has time to ask for it. */
    private static final long ABSENCE = MAX_RETRY + 2 * MIN_RETRY;

    /**
     * For how long after being refused the lease this instance assumes that the same rival still holds it.
     * {@link #MODESTY} is for how long after giving way it asks for no hand-over.
     */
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
        // An instance that has recently given way waits longer. Otherwise two instances that each lack something could
        // pass the lease between them, and keep it from a third that has everything.
        notBefore =
                clock.nanos() + (clock.nanos() < modestUntil ? ABSENCE + (long) (ABSENCE * clock.jitter()) : MIN_RETRY);
        rivalUntil = clock.nanos() + RIVALRY;
        turn = MIN_TURN;
        return false;
    }

    /** When to ask for the lease again after a refusal. The wait doubles with each call, up to a limit. */
    long nextTry() {
        long next = clock.nanos() + retry;
        retry = Math.min(2 * retry, MAX_RETRY);
        return next;
    }

    /** Notes the store's latest claim, as a survey has reported it. */
    void saw(@Nullable String latest) {
        claimant = latest;
    }

    /** The claim of another instance that recently held the lease when this one wanted it. Called from any thread. */
    Optional<String> rival() {
        long now = clock.nanos();
        return Optional.ofNullable(claimant)
                .filter(claim -> now < rivalUntil
                        && now >= modestUntil
                        && !claim.equals(lease.claim().name()));
    }

    /** Notes that the holder has been asked to hand the lease over within this time. Called from any thread. */
    void seek(Duration patience) {
        seekUntil = clock.nanos() + patience.toNanos();
    }

    /** When to survey again even if no work was found, so as not to miss a hand-over that was asked for. */
    long nextLook() {
        if (clock.nanos() >= seekUntil) {
            return RelayClock.NEVER;
        }
        return clock.nanos() + MIN_RETRY;
    }

    /** Resets the wait between tries for the lease to its minimum, because there is new work. */
    void hurry() {
        retry = MIN_RETRY;
    }

    long notBefore() {
        return notBefore;
    }

    /**
     * When to give the lease up. {@code wanted} is the time from which another instance could publish a message that
     * this one can't, but this instance always finishes its turn first.
     */
    long giveWayAt(long wanted) {
        return Math.max(wanted, grantedAt + turn);
    }

    void gaveUp() {
        notBefore = clock.nanos() + absence;
        absence = 0;
    }

    /** Makes this instance wait a moment, after it next gives up the lease, before it asks for the lease again. */
    void stepAside() {
        absence = ABSENCE;
    }

    /** Steps aside because this instance lacks something that another may have. */
    void giveWay() {
        stepAside();
        modestUntil = clock.nanos() + MODESTY;
        turn = Math.min(2 * turn, MAX_TURN);
    }
}
