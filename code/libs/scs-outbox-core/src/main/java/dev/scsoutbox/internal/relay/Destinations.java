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

/** The destinations that a relay knows. It reads for all of them at once, deletes for all at once, and deals out lanes and memory. */
final class Destinations {
    private static final long FORGET_AFTER = TimeUnit.SECONDS.toNanos(30);

    /** Each destination with holds adds this to the time between two reviews of one, which keeps their cost level. */
    private static final long REVIEW_COST = TimeUnit.MILLISECONDS.toNanos(20);

    private static final long MIN_REVIEW_INTERVAL = TimeUnit.MILLISECONDS.toNanos(250);

    private final RelayParts parts;

    /** Whoever has waited longest for a fetch comes first. */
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

    /** Takes in a survey from outside a run. Returns whether it has found work for this instance. */
    boolean offersWork(Surveyor.Survey survey) {
        backlog = survey.backlog();
        known.values()
                .removeIf(destination ->
                        destination.isSettled() && !backlog.held().contains(destination.name()));
        return Stream.concat(backlog.pending().stream(), backlog.held().stream())
                .anyMatch(name -> !isPaused(name));
    }

    /** Takes in a survey from within a run.  */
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

    /** Takes in what other threads have finished, and has what is published deleted. Returns whether anything was published. */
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

    /** Starts whatever can be started. Takes the round trip to the store. */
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
        // A fetch counts before its size is known.
        weigh(active.stream().mapToLong(Destination::bytes).sum() + (fetching != null ? 1 : 0));
    }

    /** Whether nothing is under way or waiting to be, but for what has to sit out a failure. */
    boolean areSettled() {
        return fetching == null && known.values().stream().allMatch(Destination::isSettled);
    }

    /** Whether acknowledged messages or failures have yet to be written to the store. */
    boolean haveLooseEnds() {
        return known.values().stream()
                .anyMatch(destination -> destination.outflow().size() > 0 || destination.isConsulting());
    }

    /** When there is next something to do that no other thread will announce. */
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

    /** Forgets what has been read, since the next holder may change anything. */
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
        // Those that have nothing go first, so that a busy destination can't starve a quiet one.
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
