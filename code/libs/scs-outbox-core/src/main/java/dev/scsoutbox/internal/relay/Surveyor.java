package dev.scsoutbox.internal.relay;

import dev.scsoutbox.store.Backlog;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Asks the store where there is work, on another thread and one question at a time. */
final class Surveyor {
    /**
     * After a slow survey, the next waits this many times the excess over the quickest survey, up to {@link #MAX_REST}.
     * Surveys get slow when they must scan past the remains of deleted messages, and the wait keeps them from loading
     * the store.
     */
    private static final int SLOWDOWN = 20;

    private static final long MAX_REST = TimeUnit.SECONDS.toNanos(5);

    /** {@code requested} says that someone asked for it: a schedule, an operator or a change of settings. */
    record Survey(Backlog backlog, long startedAt, long nanos, boolean requested) {}

    private final RelayParts parts;
    private final Pause pause;
    private @Nullable CompletableFuture<Survey> running;
    private long dueAt = RelayClock.NEVER;
    private boolean requested;
    private boolean lastWasRequested;
    private long restUntil;
    private long quickest = Long.MAX_VALUE;
    private long lastExcess;

    Surveyor(RelayParts parts) {
        this.parts = parts;
        this.pause = new Pause(parts);
    }

    void request() {
        requested = true;
        dueBy(0);
    }

    void dueBy(long time) {
        dueAt = Math.min(dueAt, time);
    }

    /** Discards the result of a survey that is under way, and requests another. */
    void disown() {
        if (running != null) {
            running = null;
            request();
        }
    }

    /** Makes a new survey due at once. It replaces any that is under way, and counts as requested if the last did. */
    void startAfresh() {
        disown();
        requested |= lastWasRequested;
        restUntil = 0;
        dueAt = 0;
    }

    /** Begins a survey if one is due. With {@code underClaim}, it fails if another relay has claimed the store. */
    void startIfDue(boolean underClaim) {
        long now = parts.clock().nanos();
        if (now < nextAt()) {
            return;
        }
        boolean wasRequested = requested;
        lastWasRequested = requested;
        requested = false;
        dueAt = RelayClock.NEVER;
        running = parts.start(parts.workers().store(), claim -> {
            long start = parts.clock().nanos();
            Backlog backlog = parts.store().backlog();
            if (underClaim) {
                claim.check(backlog.claimant());
            }
            return new Survey(backlog, now, parts.clock().nanos() - start, wasRequested);
        });
    }

    /** The survey that has just ended, if one has. */
    Optional<Survey> take() {
        if (running == null || !running.isDone()) {
            return Optional.empty();
        }
        Optional<Survey> survey = pause.after(running);
        running = null;
        survey.ifPresentOrElse(this::pace, this::request);
        return survey;
    }

    /** When {@link #startIfDue} next has something to do. */
    long nextAt() {
        return running != null ? RelayClock.NEVER : Math.max(dueAt, Math.max(restUntil, pause.until()));
    }

    /** Whether a survey is under way or due. */
    boolean isBehind() {
        return running != null || dueAt <= parts.clock().nanos();
    }

    /** Whether the next survey is being delayed because the last ones were slow. New work is then found late. */
    boolean isResting() {
        return parts.clock().nanos() < restUntil;
    }

    /** The least time that a survey has taken. */
    long roundTrip() {
        return quickest == Long.MAX_VALUE ? 0 : quickest;
    }

    private void pace(Survey survey) {
        quickest = Math.min(quickest, survey.nanos());
        long excess = survey.nanos() - quickest;
        // One slow survey may be chance, so the smaller excess of the last two counts.
        restUntil = parts.clock().nanos() + Math.min(MAX_REST, SLOWDOWN * Math.min(excess, lastExcess));
        lastExcess = excess;
    }
}
