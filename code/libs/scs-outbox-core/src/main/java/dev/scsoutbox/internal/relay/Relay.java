package dev.scsoutbox.internal.relay;

import static dev.scsoutbox.internal.relay.RelayClock.NEVER;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.OptionalLong;
import java.util.function.BooleanSupplier;

/**
 * The publishing task. A run begins when there is work and the lease is won, and ends when nothing is left to send. It
 * advances only in {@link #step}, on one thread, which does all the reading and deleting and never waits for a broker.
 */
final class Relay {

    /** How long a hand-over or shutdown waits for a send. */
    static final long SETTLE_TIME = SECONDS.toNanos(5);

    /** With after-commit, how long an idle holder stays, so that steady traffic costs no lock writes. */
    private static final long LINGER = SECONDS.toNanos(1);

    /** With after-commit, how often the holder looks for other instances' commits. */
    private static final long LINGER_POLL = MILLISECONDS.toNanos(20);

    /** How often a run looks for new destinations, pauses and repairs. */
    private static final long QUIET_POLL = MILLISECONDS.toNanos(500);

    private static final long MIN_LOCK_RETRY = MILLISECONDS.toNanos(100);
    private static final long MAX_LOCK_RETRY = SECONDS.toNanos(1);

    private final RelayParts parts;
    private final RelayClock clock;
    private final Lease lease;
    private final RelaySignal signal;
    private final Runnable disconnect;
    private final BooleanSupplier isOurs;
    private final boolean afterCommit;
    private final DestinationQueues queues;

    private boolean running;
    private volatile boolean shuttingDown;

    /** When to ask the store for work: in a run, to go on; outside one, to begin. */
    private long surveyAt = NEVER;

    private long notBefore;
    private long lockRetry = MIN_LOCK_RETRY;
    private long lingerUntil;
    private boolean publishedSinceSurvey;
    private long windDownEnd = NEVER;
    private long busySince = NEVER;
    private int failures;

    /** {@code disconnect} drops the senders' connections, and {@code isOurs} says whether this application owns the outbox. */
    Relay(RelayParts parts, Lease lease, RelaySignal signal, Runnable disconnect, BooleanSupplier isOurs) {
        this.isOurs = isOurs;
        this.parts = parts;
        this.clock = parts.clock();
        this.lease = lease;
        this.signal = signal;
        this.disconnect = disconnect;
        this.afterCommit = parts.settings().get().wakesAfterCommit();
        this.queues = new DestinationQueues(parts);
    }

    /** Does what can be done now. Returns when to step again, if no signal comes first. */
    long step() {
        parts.log().flush();
        if (signal.takeRequest()) {
            surveyAt = 0;
            lockRetry = MIN_LOCK_RETRY;
        }
        try {
            if (running && (!lease.isValid() || parts.claim().isLost())) {
                parts.log().leaseLost();
                lease.forget();
                abandon();
                endRun(0);
            }
            if (running && (shuttingDown || clock.nanos() >= lease.handOverAt())) {
                return Math.min(windDown(), running ? lease.deadline() : NEVER);
            }
            if (queues.settle()) {
                lingerUntil = clock.nanos() + LINGER;
                publishedSinceSurvey = true;
            }
            return running
                    ? Math.min(run(), running ? Math.min(lease.deadline(), lease.handOverAt()) : NEVER)
                    : begin();
        } catch (RuntimeException | Error e) {
            parts.log().storeFailed(e);
            notBefore = clock.nanos() + parts.backoff().after(++failures).toNanos();
            surveyAt = 0;
            return running ? 0 : notBefore;
        }
    }

    /** Has the next steps settle what is in flight and release the lease. Called from any thread. */
    void shutDown() {
        shuttingDown = true;
        signal.wake();
    }

    boolean hasShutDown() {
        return shuttingDown && !running;
    }

    private long begin() {
        long due = Math.max(surveyAt, notBefore);
        if (shuttingDown || clock.nanos() < due) {
            return due;
        }
        surveyAt = NEVER;
        // An idle poll is this one question, and leaves the lock alone.
        if (parts.settings().get().paused() || !survey() || !isOurs.getAsBoolean()) {
            return NEVER;
        }
        if (lease.tryAcquire()) {
            running = true;
            parts.claim().reset();
            busySince = clock.nanos();
            // The last holder may have changed the holds since the survey.
            surveyAt = 0;
            return 0;
        }
        // The holder may be about to leave without having seen these messages, so keep asking.
        notBefore = clock.nanos() + MIN_LOCK_RETRY;
        surveyAt = clock.nanos() + lockRetry;
        lockRetry = Math.min(2 * lockRetry, MAX_LOCK_RETRY);
        return surveyAt;
    }

    private long run() {
        long now = clock.nanos();
        boolean lingering = afterCommit && now < lingerUntil;
        if (now < notBefore) {
            return notBefore;
        }
        if (parts.claim().ensure(parts.store())) {
            return 0;
        }
        if (now >= surveyAt) {
            survey();
            surveyAt = now + (lingering ? LINGER_POLL : QUIET_POLL);
        }
        if (parts.claim().isLost()) {
            return 0;
        }
        if (queues.advance()) {
            busySince = Math.min(busySince, now);
            return 0;
        }
        if (publishedSinceSurvey && !afterCommit && queues.areSettled()) {
            surveyAt = 0;
            return 0;
        }
        if (queues.areSettled()) {
            reportIdle();
        }
        if (lingering || !queues.areSettled()) {
            return Math.min(surveyAt, queues.dueAt());
        }
        endRun(queues.dueAt());
        return surveyAt;
    }

    private boolean survey() {
        boolean work = queues.survey();
        publishedSinceSurvey = false;
        failures = 0;
        return work;
    }

    private long windDown() {
        long now = clock.nanos();
        windDownEnd = Math.min(windDownEnd, now + SETTLE_TIME);
        queues.stop();
        queues.settle();
        // A send that has been hanging for a while already isn't waited for, so it doesn't delay the others.
        OptionalLong progress = queues.stop();
        long until = progress.isPresent() ? Math.min(windDownEnd, progress.getAsLong() + SETTLE_TIME) : 0;
        OptionalLong nextDelete = queues.nextDelete();
        if (nextDelete.isPresent() && now < windDownEnd) {
            return Math.min(windDownEnd, nextDelete.getAsLong());
        }
        if (now < until) {
            return until;
        }
        if (progress.isPresent()) {
            queues.holdUnanswered();
            abandon();
            queues.settle();
        }
        endRun(0);
        return 0;
    }

    private void abandon() {
        queues.abandon();
        disconnect.run();
    }

    private void reportIdle() {
        if (busySince != NEVER) {
            parts.listeners().idle(clock.nanos() - busySince);
            busySince = NEVER;
        }
    }

    private void endRun(long nextSurvey) {
        reportIdle();
        running = false;
        surveyAt = nextSurvey;
        windDownEnd = NEVER;
        lease.release();
    }
}
