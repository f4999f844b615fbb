package dev.scsoutbox.internal.relay;

import static dev.scsoutbox.internal.relay.RelayClock.NEVER;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides when this instance publishes. It is a state machine that is stepped by one thread at a time, and docs/architecture.md draws it. A run
 * lasts from taking the lease to giving it up.
 */
final class Relay {
    /** How long a hand-over or shutdown waits for a send. */
    static final long SETTLE_TIME = SECONDS.toNanos(5);

    /**
     * With {@code after-commit} on, how long an idle relay keeps the lease, so that steady traffic doesn't take and
     * give up the lock all the time.
     */
    private static final long LINGER = SECONDS.toNanos(1);

    /** With {@code after-commit} on, how often a relay that has just published looks for other instances' commits. */
    private static final long LINGER_POLL = MILLISECONDS.toNanos(20);

    /**
     * The time between those looks is at least this much for each of the instance's relays that is in a run. So the
     * total cost of the looks doesn't grow with the number of outboxes.
     */
    private static final long LINGER_POLL_COST = MILLISECONDS.toNanos(2);

    /** How often a run looks for new destinations, pauses and repairs. */
    private static final long QUIET_POLL = MILLISECONDS.toNanos(500);

    private enum State {
        /** It has no lease, and looks for work when it is asked to. */
        IDLE,
        /** It has the lease, and has yet to put its claim in the store. */
        CLAIMING,
        /** It waits for the first survey under its claim, since the last holder may have changed the holds. */
        SURVEYING,
        PUBLISHING,
        /** It sends nothing more, and settles what is in flight. */
        WINDING_DOWN
    }

    private final RelayParts parts;
    private final Lease lease;
    private final Runnable disconnect;
    private final BooleanSupplier isOurs;
    private final boolean afterCommit;
    private final Destinations destinations;
    private final Surveyor surveyor;
    private final Candidacy candidacy;
    private final Pause pause;

    private State state = State.IDLE;
    private volatile boolean shuttingDown;
    private volatile Lease.@Nullable Claim handingOver;
    private long stateSince;
    private long publishedAt = Long.MIN_VALUE;
    private long surveyedAt;
    private long pollAt;
    private long busySince = NEVER;

    /** {@code disconnect} drops the senders' connections, and {@code isOurs} says whether this application owns the outbox. */
    Relay(RelayParts parts, Runnable disconnect, BooleanSupplier isOurs) {
        this.parts = parts;
        this.lease = parts.lease();
        this.disconnect = disconnect;
        this.isOurs = isOurs;
        this.afterCommit = parts.settings().get().wakesAfterCommit();
        this.destinations = new Destinations(parts);
        this.surveyor = new Surveyor(parts);
        this.candidacy = new Candidacy(lease, parts.clock());
        this.pause = new Pause(parts);
    }

    /** Does what can be done now. Returns when to step again, if no signal comes first. */
    long step() {
        parts.log().flush();
        takeSignals();
        try {
            if (state != State.IDLE && (!lease.isValid() || lease.claim().isLost())) {
                parts.log().leaseLost();
                lease.forget();
                abandon();
                endRun(0);
            }
            if (destinations.settle()) {
                publishedAt = now();
            }
            if (state != State.IDLE
                    && state != State.WINDING_DOWN
                    && (shuttingDown || now() >= handOverAt() || lease.claim().equals(handingOver))) {
                if (lease.claim().equals(handingOver)) {
                    candidacy.stepAside();
                }
                if (now() >= candidacy.giveWayAt(destinations.giveWayAt())) {
                    candidacy.giveWay();
                    destinations.gaveWay();
                }
                enter(State.WINDING_DOWN);
            }
            long next = switch (state) {
                case IDLE -> idle();
                case CLAIMING -> claim();
                case SURVEYING, PUBLISHING -> publish();
                case WINDING_DOWN -> windDown();
            };
            next = Math.min(next, destinations.nextDelete());
            return state == State.IDLE
                    ? next
                    : Math.min(
                            next,
                            state == State.WINDING_DOWN ? lease.deadline() : Math.min(lease.deadline(), handOverAt()));
        } catch (RuntimeException | Error e) {
            parts.log().storeFailed(e);
            pause.begin();
            surveyor.dueBy(0);
            return state == State.IDLE ? pause.until() : 0;
        }
    }

    /** Makes the next steps finish what is in flight and give up the lease. Called from any thread. */
    void shutDown() {
        shuttingDown = true;
        parts.signal().wake();
    }

    /**
     * Makes the relay end the run that has this claim, and leave the next run to another instance. Called from any
     * thread.
     */
    void handOver(Lease.Claim claim) {
        handingOver = claim;
        parts.signal().wake();
    }

    /** Makes the relay look for work and try for the lease frequently, for this long. Called from any thread. */
    void seekTheLease(Duration patience) {
        candidacy.seek(patience);
        parts.signal().requestSurvey();
    }

    Optional<String> rival() {
        return candidacy.rival();
    }

    boolean hasShutDown() {
        return shuttingDown && state == State.IDLE;
    }

    private void takeSignals() {
        List<String> written = parts.signal().takeWritten();
        if (parts.signal().takeRequest()) {
            surveyor.request();
            candidacy.hurry();
        }
        if (state != State.IDLE) {
            destinations.expectMessages(written);
        } else if (!written.isEmpty()) {
            surveyor.dueBy(0);
            candidacy.hurry();
        }
    }

    /** Steps a relay that has no lease. A poll that finds no work costs one survey, and doesn't touch the lock. */
    private long idle() {
        long notBefore = Math.max(pause.until(), candidacy.notBefore());
        if (shuttingDown || parts.settings().get().paused()) {
            return NEVER;
        }
        Optional<Surveyor.Survey> survey = surveyor.take();
        survey.ifPresent(latest -> {
            candidacy.saw(latest.backlog().claimant());
            if (!lease.claim().name().equals(latest.backlog().claimant())) {
                parts.fences().supplant();
            }
            surveyor.dueBy(candidacy.nextLook());
        });
        if (survey.filter(destinations::offersWork).isPresent() && isOurs.getAsBoolean()) {
            if (candidacy.tryForTheLease()) {
                enter(State.CLAIMING);
                parts.workers().crowd().runBegan();
                busySince = now();
                return 0;
            }
            // The holder may be about to leave without having seen these messages, so keep asking.
            surveyor.dueBy(candidacy.nextTry());
            return 0;
        }
        if (now() >= notBefore) {
            surveyor.startIfDue(false);
        }
        return Math.max(notBefore, surveyor.nextAt());
    }

    private long claim() {
        if (!pause.isOver()) {
            return pause.until();
        }
        parts.store().claim(lease.claim().name());
        pause.reset();
        surveyor.startAfresh();
        enter(State.SURVEYING);
        return 0;
    }

    private long publish() {
        boolean lingering = afterCommit && now() < publishedAt + LINGER;
        surveyor.take().ifPresent(survey -> {
            destinations.surveyed(survey);
            surveyedAt = survey.startedAt();
            state = State.PUBLISHING;
        });
        if (state == State.PUBLISHING) {
            poll(lingering);
            destinations.advance(surveyor.roundTrip());
        }
        boolean settled = state == State.PUBLISHING && destinations.areSettled();
        if (!settled) {
            busySince = Math.min(busySince, now());
        } else if (!lingering && surveyedAt <= publishedAt && !surveyor.isBehind()) {
            // Survey once more before the run ends, or messages committed since the last survey would wait for a poll.
            surveyor.dueBy(0);
        } else if (!lingering && surveyedAt > publishedAt && !surveyor.isBehind()) {
            endRun(destinations.dueAt());
            return 0;
        }
        if (settled && (afterCommit || surveyedAt > publishedAt)) {
            reportIdle();
        }
        surveyor.startIfDue(true);
        return state == State.PUBLISHING
                ? Math.min(Math.min(pollAt, surveyor.nextAt()), destinations.dueAt())
                : surveyor.nextAt();
    }

    private void poll(boolean lingering) {
        long interval = lingering
                ? Math.max(
                        LINGER_POLL, LINGER_POLL_COST * parts.workers().crowd().running())
                : QUIET_POLL;
        pollAt = Math.min(pollAt, now() + interval);
        if (now() >= pollAt) {
            pollAt = now() + interval;
            surveyor.dueBy(0);
            if (lingering && surveyor.isResting()) {
                destinations.expectMessagesAnywhere();
            }
        }
    }

    private long windDown() {
        long end = stateSince + SETTLE_TIME;
        // A send that has been hanging for a while already isn't waited for, so it doesn't delay the others.
        OptionalLong progress = destinations.stop();
        long until = destinations.haveLooseEnds()
                ? end
                : progress.isPresent() ? Math.min(end, progress.getAsLong() + SETTLE_TIME) : 0;
        if (now() < until) {
            return until;
        }
        if (progress.isPresent()) {
            abandon()
                    .forEach((name, first) ->
                            new HoldKeeper(name, parts, lease.claim(), Holds.UNKNOWN).holdUnanswered(first));
            return 0;
        }

        endRun(0);
        return 0;
    }

    private long handOverAt() {
        return Math.min(lease.handOverAt(), candidacy.giveWayAt(destinations.giveWayAt()));
    }

    private Map<String, PageEntry> abandon() {
        Map<String, PageEntry> unanswered = destinations.abandon();
        disconnect.run();
        return unanswered;
    }

    private void reportIdle() {
        if (busySince != NEVER) {
            parts.listeners().idle(now() - busySince);
            busySince = NEVER;
        }
    }

    private void endRun(long nextSurvey) {
        enter(State.IDLE);
        parts.workers().crowd().runEnded();
        reportIdle();
        destinations.endRun();
        candidacy.gaveUp();
        surveyor.disown();
        surveyor.dueBy(nextSurvey);
        lease.giveUp();
    }

    private void enter(State next) {
        state = next;
        stateSince = now();
        pollAt = NEVER;
    }

    private long now() {
        return parts.clock().nanos();
    }
}
