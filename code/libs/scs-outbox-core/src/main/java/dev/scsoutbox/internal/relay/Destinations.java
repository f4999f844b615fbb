package dev.scsoutbox.internal.relay;

import dev.scsoutbox.internal.relay.Reputation.Trust;
import dev.scsoutbox.store.Backlog;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The destinations that a relay knows. This class reads for all of them in one fetch, deletes for all of them in one
 * call, and divides lanes and memory among them.
 */
final class Destinations {
    private static final long FORGET_AFTER = TimeUnit.SECONDS.toNanos(30);

    /**
     * Each destination that has holds adds this much to the time between two reviews of any one destination. So the
     * total cost of reviews stays the same however many destinations have holds.
     */
    private static final long REVIEW_COST = TimeUnit.MILLISECONDS.toNanos(20);

    private static final long MIN_REVIEW_INTERVAL = TimeUnit.MILLISECONDS.toNanos(250);

    private final RelayParts parts;

    /** Ordered so that the destination that has waited longest for a fetch comes first. */
    private final Map<String, Destination> known = new LinkedHashMap<>();

    private final Deleter deleter;
    private final Pause fetchPause;
    private Backlog backlog = new Backlog(Set.of(), Set.of(), Set.of(), null);
    private @Nullable Fetching fetching;
    private long weight;

    private record Fetching(
            List<Destination> destinations, List<Fetch.Ask> asks, CompletableFuture<List<Fetch.Answer>> answers) {}

    Destinations(RelayParts parts) {
        this.parts = parts;
        this.deleter = new Deleter(parts);
        this.fetchPause = new Pause(parts);
    }

    /** Applies a survey that was made outside a run. Returns whether it found work for this instance. */
    boolean offersWork(Surveyor.Survey survey) {
        backlog = survey.backlog();
        known.values()
                .removeIf(destination ->
                        destination.isSettled() && !backlog.held().contains(destination.name()));
        return Stream.concat(backlog.pending().stream(), backlog.held().stream())
                .anyMatch(name -> !isPaused(name));
    }

    /** Applies a survey that was made during a run. */
    void surveyed(Surveyor.Survey survey) {
        backlog = survey.backlog();
        long interval =
                Math.max(MIN_REVIEW_INTERVAL, REVIEW_COST * backlog.held().size());
        // Sorted, so that a simulation repeats exactly.
        new TreeSet<>(backlog.held()).forEach(name -> get(name).reviews().sawHolds(interval, survey.requested()));
        new TreeSet<>(backlog.pending()).forEach(name -> get(name).sawMessages(survey.startedAt()));
        known.values().removeIf(destination -> destination.isIdleSince(survey.startedAt() - FORGET_AFTER));
    }

    void expectMessages(Collection<String> names) {
        names.forEach(name -> get(name).intake().expect(false));
    }

    void expectMessagesAnywhere() {
        known.values().forEach(destination -> destination.intake().expect(false));
    }

    /**
     * Collects the results of work that other threads have finished, and starts to delete what is published. Returns
     * whether anything was published.
     */
    boolean settle() {
        if (fetching != null && fetching.answers().isDone()) {
            List<Fetch.Answer> answers = fetchPause.after(fetching.answers()).orElse(null);
            for (int i = 0; i < fetching.asks().size(); i++) {
                Intake intake = fetching.destinations().get(i).intake();
                if (answers != null) {
                    intake.accept(fetching.asks().get(i), answers.get(i));
                } else {
                    intake.drop();
                }
            }
            fetching = null;
        }
        boolean published = false;
        for (Destination destination : known.values()) {
            if (isPaused(destination.name())) {
                destination.stop();
            }
            published |= destination.settle();
        }
        deleter.advance(known.values());
        return published;
    }

    /** Starts every review, send and fetch that can start now. {@code roundTrip} is to the store, in nanoseconds. */
    void advance(long roundTrip) {
        List<Destination> active = active().toList();
        int busy = (int) active.stream()
                .filter(destination -> destination.hasWork() || !destination.isSettled())
                .count();
        int relays = parts.workers().crowd().size();
        Integer batchSize = parts.settings().get().batchSize();
        Function<Destination, Share> shares = destination -> Share.among(
                        busy, batchSize, roundTrip, destination.reputation().roundTrip())
                .amongRelays(relays);

        active.forEach(destination -> destination.advance(shares.apply(destination)));
        active.stream()
                .filter(each -> each.queuedAt() != RelayClock.NEVER)
                .sorted(Comparator.comparingLong(Destination::queuedAt))
                .toList()
                .forEach(Destination::send);
        active.stream()
                .filter(destination -> parts.workers()
                        .lanes()
                        .areWanted(destination.reputation().trust()))
                .forEach(Destination::evictIfHanging);
        if (fetching == null && fetchPause.isOver()) {
            fetch(active, shares, relays);
        }
        // A fetch under way counts as one byte, so that this relay counts as using memory before the size is known.
        weigh(active.stream().mapToLong(Destination::bytes).sum() + (fetching != null ? 1 : 0));
    }

    /** Whether no fetch, page or delete is under way or queued. Messages may still be waiting out a back-off. */
    boolean areSettled() {
        return fetching == null && known.values().stream().allMatch(Destination::isSettled);
    }

    /** Whether acknowledged messages or failures have yet to be written to the store. */
    boolean haveLooseEnds() {
        return known.values().stream()
                .anyMatch(destination -> destination.outflow().size() > 0 || destination.isConsulting());
    }

    /** When any destination next needs a step that no other thread will wake the relay for. */
    long dueAt() {
        long due = Math.min(
                nextDelete(), active().mapToLong(Destination::dueAt).min().orElse(RelayClock.NEVER));
        return !fetchPause.isOver() && active().anyMatch(Destination::hasWork)
                ? Math.min(due, fetchPause.until())
                : due;
    }

    /** When a delete that failed is next tried. */
    long nextDelete() {
        return deleter.dueAt();
    }

    long giveWayAt() {
        return active().mapToLong(destination -> destination.reviews().holds().giveWayAt())
                .min()
                .orElse(RelayClock.NEVER);
    }

    void gaveWay() {
        known.values().stream()
                .map(Destination::reviews)
                .forEach(reviews -> reviews.learn(reviews.holds().havingGivenWay()));
    }

    /** Sends nothing more. Returns the latest time at which a page in flight made progress. */
    OptionalLong stop() {
        return known.values().stream()
                .flatMapToLong(destination -> destination.stop().stream())
                .max();
    }

    /** Forgets what has been read, since the next holder of the lease may change anything in the store. */
    void endRun() {
        stop();
        weigh(0);
        known.values().removeIf(Destination::isBlank);
    }

    /** Stops waiting for the pages in flight. Returns the first unanswered message of each, by destination. */
    Map<String, PageEntry> abandon() {
        Map<String, PageEntry> unanswered = new LinkedHashMap<>();
        known.values()
                .forEach(destination ->
                        destination.abandon().ifPresent(first -> unanswered.put(destination.name(), first)));
        return unanswered;
    }

    private void weigh(long bytes) {
        parts.workers().crowd().weigh(weight, bytes);
        weight = bytes;
    }

    private void fetch(List<Destination> active, Function<Destination, Share> shares, int relays) {
        Map<Trust, Long> used = new EnumMap<>(Trust.class);
        active.stream()
                .filter(destination -> !destination.isStalled())
                .forEach(destination -> used.merge(destination.reputation().trust(), destination.bytes(), Long::sum));
        List<Destination> asking = new ArrayList<>();
        List<Fetch.Ask> asks = new ArrayList<>();
        // Destinations with an empty intake go first, so that a busy destination can't starve a quiet one.
        for (Destination destination : active.stream()
                .filter(Destination::hasWork)
                .sorted(Comparator.comparing(each -> each.intake().hasMessages()))
                .toList()) {
            Trust trust = destination.reputation().trust();
            if (asks.size() < Share.MAX_DESTINATIONS && used.getOrDefault(trust, 0L) < trust.bytes / relays) {
                destination.ask(shares.apply(destination)).ifPresent(ask -> {
                    asking.add(destination);
                    moveToTheBack(destination);
                    asks.add(ask);
                });
            }
        }
        if (!asks.isEmpty()) {
            fetching = new Fetching(
                    asking, asks, parts.start(parts.workers().store(), claim -> new Fetch(parts, claim).answer(asks)));
        }
    }

    private Stream<Destination> active() {
        return known.values().stream().filter(destination -> !isPaused(destination.name()));
    }

    private void moveToTheBack(Destination destination) {
        known.remove(destination.name());
        known.put(destination.name(), destination);
    }

    private Destination get(String name) {
        return known.computeIfAbsent(name, key -> new Destination(key, parts));
    }

    private boolean isPaused(String name) {
        return parts.settings().get().isPaused(name) || backlog.isPaused(name);
    }
}
