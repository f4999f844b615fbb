package dev.scsoutbox.internal.relay;

import dev.scsoutbox.internal.relay.HoldKeeper.Verdict;
import dev.scsoutbox.internal.relay.Holds.Gate;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;
import java.util.stream.LongStream;

/**
 * Moves one destination's messages from its {@link Intake} to its {@link Outflow}, a page at a time. docs/architecture.md draws
 * its states. Only the relay's steps call it, and it never waits.
 */
final class Destination {

    private sealed interface State {}

    /** The destination has no page. */
    private record Resting() implements State {}

    /**
     * A {@link HoldKeeper} is working on the destination's holds, perhaps with a page. {@code disowned} means that the
     * destination was stopped meanwhile, so the verdict will be ignored.
     */
    private record Consulting(CompletableFuture<Verdict> verdict, List<PageEntry> page, boolean disowned)
            implements State {}

    /** Its page waits for a lane. */
    private record Queued(List<PageEntry> page, long since) implements State {}

    private record Sending(Page page) implements State {}

    private final String name;
    private final RelayParts parts;
    private final Intake intake;
    private final Outflow outflow;
    private final Reputation reputation = new Reputation();
    private final Pause pause;
    private final Reviews reviews;
    private State state = new Resting();

    private long activeAt;

    Destination(String name, RelayParts parts) {
        this.name = name;
        this.parts = parts;
        this.intake = new Intake(name);
        this.outflow = new Outflow(name, parts);
        this.pause = new Pause(parts);
        this.reviews = new Reviews(parts);
    }

    String name() {
        return name;
    }

    Intake intake() {
        return intake;
    }

    Outflow outflow() {
        return outflow;
    }

    Reviews reviews() {
        return reviews;
    }

    Reputation reputation() {
        return reputation;
    }

    /** Notes that a survey which began at this time has found pending messages for this destination. */
    void sawMessages(long surveyedAt) {
        intake.expect(activeAt < surveyedAt && !reviews.holds().exist() && isSettled());
    }

    /** Collects the results of work that other threads have finished. Returns whether anything was published. */
    boolean settle() {
        if (outflow.size() > 0 || !(state instanceof Resting)) {
            activeAt = parts.clock().nanos();
        }
        boolean published = state instanceof Sending sending && settle(sending.page());
        if (state instanceof Consulting consulting && consulting.verdict().isDone()) {
            Verdict verdict = pause.after(consulting.verdict())
                    .filter(any -> !consulting.disowned())
                    .orElse(new Verdict(Holds.UNKNOWN, List.of(), false));
            reviews.learn(verdict.holds());
            state = verdict.page().isEmpty()
                    ? new Resting()
                    : new Queued(verdict.page(), parts.clock().nanos());
            if (!verdict.keepsIntake()) {
                intake.drop();
            }
        }
        outflow.advance();
        return published;
    }

    /** If the destination is resting, starts its next piece of work: a review of its holds, or a new page. */
    void advance(Share share) {
        if (!(state instanceof Resting) || !pause.isOver()) {
            return;
        }
        boolean mayFlow = reviews.holds().gate() != Gate.SHUT
                && outflow.size() <= share.maxUndeleted()
                && outflow.bytes() <= share.bytes();
        if (reviews.isDue(intake.hasMessages(), mayFlow)) {
            // A review lists set-aside messages from the head of their queue, so it would send again any that are
            // published but not yet deleted.
            if (!outflow.hasSetAside()) {
                int rows = Math.min(reviews.begin(), share.pageRows());
                consult(List.of(), keeper -> keeper.review(rows, share.bytes()));
            }
        } else if (mayFlow) {
            flow(limited(share));
        }
    }

    Optional<Fetch.Ask> ask(Share share) {
        if (reviews.holds().gate() == Gate.SHUT || isStalled() || !intake.wants(limited(share))) {
            return Optional.empty();
        }
        return Optional.of(intake.ask(
                limited(share),
                LongStream.concat(outflow.positions(), page().stream().mapToLong(PageEntry::position)),
                parts.clock().nanos()));
    }

    /** Since when its page has been waiting for a lane. */
    long queuedAt() {
        return state instanceof Queued queued ? queued.since() : RelayClock.NEVER;
    }

    /** Starts to send the queued page, if there is one. If no lane is free, the relay is woken when one is. */
    void send() {
        if (!(state instanceof Queued queued)) {
            return;
        }
        Lease.Claim claim = parts.lease().claim();
        Page page = new Page(
                queued.page(),
                (sender, part, permitted) -> parts.fences().send(sender, part, claim, permitted),
                parts.lease()::isValid,
                parts.clock(),
                parts.signal()::wake);
        try {
            if (!parts.workers().lanes().start(page, reputation.trust(), parts.signal())) {
                return;
            }
        } catch (RejectedExecutionException e) {
            parts.log().storeFailed(e);
            pause.begin();
        }
        state = new Sending(page);
    }

    /** Interrupts the page in flight to free its lane, if the broker has been silent for too long. */
    void evictIfHanging() {
        if (state instanceof Sending sending
                && !sending.page().isStopped()
                && reputation.losesPatience(
                        parts.clock().nanos() - sending.page().lastProgress())) {
            sending.page().evict();
        }
    }

    /**
     * Whether the page in flight or a listener has been taking too long. A stalled destination reads no further ahead,
     * and its memory is not counted against the other destinations.
     */
    boolean isStalled() {
        long since = Math.min(
                outflow.busySince(),
                state instanceof Sending sending ? sending.page().startedAt() : RelayClock.NEVER);
        return since < parts.clock().nanos() - Reputation.STALL;
    }

    long bytes() {
        return intake.bytes()
                + (state instanceof Sending sending ? sending.page().bytes() : PageEntry.bytesOf(page()));
    }

    /** Sends nothing more. Returns when the page in flight last made progress, if there is one. */
    OptionalLong stop() {
        intake.drop();
        if (state instanceof Queued) {
            state = new Resting();
        } else if (state instanceof Consulting consulting) {
            state = new Consulting(consulting.verdict(), consulting.page(), true);
        } else if (state instanceof Sending sending && !sending.page().isAbandoned()) {
            sending.page().stop();
            return OptionalLong.of(sending.page().lastProgress());
        }
        return OptionalLong.empty();
    }

    /**
     * Stops waiting for the page in flight, and returns its first unacknowledged message. Messages of that page that
     * the broker acknowledges later are still deleted.
     */
    Optional<PageEntry> abandon() {
        stop();
        if (!(state instanceof Sending sending) || sending.page().isAbandoned()) {
            return Optional.empty();
        }
        sending.page().abandon();
        return page().stream().filter(entry -> !entry.isAcknowledged()).findFirst();
    }

    /** Whether nothing is under way, and everything acknowledged is deleted. */
    boolean isSettled() {
        return state instanceof Resting && outflow.size() == 0;
    }

    boolean isConsulting() {
        return state instanceof Consulting;
    }

    /** Whether it has or expects messages that it may send. */
    boolean hasWork() {
        return reviews.holds().gate() != Gate.SHUT && !intake.isExhausted();
    }

    /** When the destination next needs a step that no other thread will wake the relay for. */
    long dueAt() {
        if (!(state instanceof Resting) || outflow.hasSetAside()) {
            return RelayClock.NEVER;
        }
        return pause.isOver() ? reviews.holds().dueAt() : pause.until();
    }

    /** Whether the destination has had no messages or holds since this time, so that the relay can forget it. */
    boolean isIdleSince(long time) {
        return activeAt < time && isBlank() && intake.isExhausted();
    }

    /** Whether the destination has no work under way and no holds, so that the next run need not remember it. */
    boolean isBlank() {
        return isSettled() && !reviews.holds().exist();
    }

    private void flow(Share share) {
        if (intake.hasMessages()) {
            List<PageEntry> page = intake.take(share);
            reviews.newMessagesHadTheirTurn();
            if (reviews.holds().exist()) {
                consult(page, keeper -> keeper.sort(page));
            } else {
                state = new Queued(page, parts.clock().nanos());
            }
        } else if (intake.takeStranded() && !reviews.holds().exist()) {
            consult(List.of(), HoldKeeper::clear);
        } else if (reviews.holds().gate() == Gate.ON_TRIAL && intake.isExhausted()) {
            consult(List.of(), keeper -> keeper.record(List.of()));
        }
    }

    private boolean settle(Page page) {
        boolean done = page.isDone();
        List<PageEntry> published = done || page.isAbandoned() ? page.takeAcknowledged() : List.of();
        outflow.add(published);
        if (!done) {
            return !published.isEmpty();
        }
        state = new Resting();
        if (page.isAbandoned()) {
            intake.drop();
            return !published.isEmpty();
        }
        reputation.note(page);
        reviews.note(page);
        if (page.hasFailures() || reviews.holds().gate() == Gate.ON_TRIAL) {
            consult(page.entries(), keeper -> keeper.record(page.entries()));
        } else if (published.size() < page.entries().size()) {
            intake.drop();
        }
        return !published.isEmpty();
    }

    private void consult(List<PageEntry> page, Function<HoldKeeper, Verdict> question) {
        Holds known = reviews.holds();
        state = new Consulting(
                parts.start(
                        parts.workers().holds(), claim -> question.apply(new HoldKeeper(name, parts, claim, known))),
                page,
                false);
    }

    private Share limited(Share share) {
        return reviews.holds().gate() == Gate.ON_TRIAL ? share.ofOne() : share;
    }

    private List<PageEntry> page() {
        if (state instanceof Sending sending) {
            return sending.page().entries();
        }
        return state instanceof Queued queued
                ? queued.page()
                : state instanceof Consulting consulting ? consulting.page() : List.of();
    }
}
