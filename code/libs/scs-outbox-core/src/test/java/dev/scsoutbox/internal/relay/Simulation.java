package dev.scsoutbox.internal.relay;

import dev.scsoutbox.internal.relay.PublishingProperties.Strategy;
import dev.scsoutbox.store.Hold;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One history: real relays on a simulated store, broker and clock, with every choice made by one seed.
 *
 * <p>It runs on one thread. Wherever a relay or a lane calls the outside world, others get turns inside that call, so a
 * fault can fall between any two of its effects.
 */
final class Simulation {

    static final List<String> DESTINATIONS = List.of("a", "b", "c");
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

    final Random random;
    /** One outbox, or two, of which the second has the last destination. */
    final List<SimulatedStore> stores;

    final Ledger ledger = new Ledger(this);
    final Writers writers = new Writers(this);
    /** The destinations that are published to in transactions. */
    final Map<String, SimulatedTransactions> exactlyOnce = new HashMap<>();

    final Bug bug;
    final boolean afterCommit;
    final boolean scheduled;

    private final List<Instance> instances = new ArrayList<>();
    private final List<Strategy> strategies;
    private final List<String> trace = new ArrayList<>();

    /** The instances that are inside a call, innermost first. */
    private final Deque<Instance> waiting = new ArrayDeque<>();

    private final Set<String> hanging = new HashSet<>();
    private final int calmness;
    private final boolean mayGoBack;
    private boolean wentBack;
    private Throwable violation;
    private long now;
    private int hangs;
    private int turnsWithoutProgress;
    private int names;
    private boolean stormy = true;

    Simulation(long seed, Bug bug) {
        // Random's first values are alike for neighbouring seeds.
        this.random = new Random(new SplittableRandom(seed).nextLong());
        this.bug = bug;
        this.stores = Stream.generate(() -> new SimulatedStore(() -> now))
                .limit(random.nextInt(3) == 0 ? 2 : 1)
                .toList();
        for (SimulatedStore store : stores) {
            store.bringsContent = random.nextBoolean();
            store.knowsWhatIsSettled = random.nextBoolean();
        }
        pick(List.of(List.<String>of(), List.<String>of(), List.of("b"), DESTINATIONS, DESTINATIONS))
                .forEach(destination -> exactlyOnce.put(destination, new SimulatedTransactions(this)));
        this.afterCommit = random.nextBoolean();
        this.scheduled = !afterCommit || random.nextBoolean();
        this.strategies =
                random.nextInt(3) == 0 ? List.of(Strategy.values()) : List.of(pick(List.of(Strategy.values())));
        this.mayGoBack = random.nextInt(4) == 0;
        this.calmness = pick(List.of(1, 1, 2, 5, 20));
    }

    /** Returns what happened, and throws if a guarantee was broken. */
    List<String> run() {
        IntStream.range(0, 2 + random.nextInt(2)).forEach(number -> instances.add(newInstance()));
        for (int turns = 100 + random.nextInt(300); turns > 0; turns--) {
            turn();
        }
        stormy = false;
        writers.finish();
        instances.forEach(instance -> instance.pause(false, List.of()));
        DESTINATIONS.forEach(destination -> {
            if (storeOf(destination).setPaused(destination, false)) {
                pick(instances).requestSurvey();
            }
        });

        note("the faults stop, but for one destination that hangs and some refused messages");
        if (instances.stream().noneMatch(instance -> instance.isNewer)) {
            crash(instances.get(0));
        }
        // An older instance that wakes for a commit can't tell a newer one, so that needs its schedule.
        if (!scheduled) {
            List.copyOf(instances).stream()
                    .filter(instance -> !instance.isNewer)
                    .forEach(this::crash);
        }
        hanging.retainAll(List.of("a"));
        writers.mendAll(entry -> entry.defect != Writers.Defect.REFUSED);
        runUntil(
                () -> ledger.isDrained(entry -> !entry.row.everParked
                        && !hanging.contains(entry.destination)
                        && !ledger.isBehindARefusal(entry)),
                "5: a failure held up others");
        note("everything is mended");
        hanging.clear();
        writers.mendAll(entry -> true);
        runUntil(
                () -> {
                    if (stores.stream()
                                    .mapToInt(store -> store.requeue(store.deadIds()))
                                    .sum()
                            > 0) {
                        pick(instances).requestSurvey();
                    }
                    return ledger.isDrained(entry -> true)
                            && stores.stream()
                                    .allMatch(store -> store.rows().isEmpty()
                                            && store.backlog().held().isEmpty());
                },
                "the outbox did not drain");
        return trace;
    }

    SimulatedStore storeOf(String destination) {
        return stores.get(destination.equals("c") ? stores.size() - 1 : 0);
    }

    List<String> trace() {
        return trace;
    }

    boolean isStormy() {
        return stormy;
    }

    long now() {
        return now;
    }

    /** The groups whose order every instance of this history keeps. */
    Strategy finestStrategy() {
        return strategies.size() == 1 ? strategies.get(0) : Strategy.KAFKA_MESSAGE_KEY;
    }

    /** The groups that some instance may hold together. */
    Strategy coarsestStrategy() {
        return strategies.get(0);
    }

    /** A listing from before the store went back may name new messages, and not the first of them. */
    boolean promisesOrder() {
        return !wentBack;
    }

    void note(String event) {
        trace.add(now / 1_000_000 + " " + event);
        turnsWithoutProgress = 0;
    }

    /** The relay catches everything, so a violation is kept until its turn is over. */
    void require(boolean holds, Supplier<String> guarantee) {
        if (!holds && violation == null) {
            violation = new AssertionError(guarantee.get());
            note("VIOLATION " + guarantee.get());
        }
    }

    /** Whether a fault that strikes one time in so many does so now. */
    boolean strikes(int odds) {
        return stormy && random.nextInt(odds * calmness) == 0;
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    void disturbAll(String event) {
        note(event);
        instances.forEach(Instance::stalled);
    }

    void committed(Set<String> destinations) {
        if (afterCommit) {
            pick(instances).committed(destinations);
        }
    }

    /** An instance is calling the outside world, and the rest of it moves on. The caller may be killed or frozen. */
    void interleave(Instance caller, boolean alone) {
        caller.requireAlive();
        now += random.nextInt(200_000);
        if (!stormy || waiting.size() - hangs > 2) {
            return;
        }
        waiting.push(caller);
        boolean wasFrozen = caller.frozen;
        try {
            if (strikes(400)) {
                crash(caller);
            } else if (!wasFrozen && strikes(120)) {
                caller.fault("freezes");
                caller.frozen = true;
                long end = now + (4 + random.nextInt(12)) * SECOND;
                // Often it wakes in the middle of its successor's work.
                for (int turns = 20 + random.nextInt(100); turns > 0 && now < end && violation == null; turns--) {
                    turn();
                }
                caller.fault("wakes");
            } else {
                caller.frozen |= alone;
                while (random.nextInt(4) == 0 && violation == null) {
                    act();
                }
            }
        } finally {
            caller.frozen = wasFrozen;
            waiting.pop();
        }
        caller.requireAlive();
    }

    /** Lets time pass while a destination hangs. Returns false if the send times out or is dropped. */
    boolean awaitBroker(Instance caller, String destination, BooleanSupplier dropped) {
        if (!hanging.contains(destination)) {
            return true;
        }
        caller.fault("gets no answer from " + destination);
        long timeout = now + 30 * SECOND;
        // Only other hanging sends may be beneath this one, since nothing there can go on before it returns.
        if (waiting.size() == hangs && hangs < 3) {
            waiting.push(caller);
            hangs++;
            try {
                for (int turns = stormy ? 150 : Integer.MAX_VALUE;
                        turns > 0 && now < timeout && !dropped.getAsBoolean() && violation == null;
                        turns--) {
                    turn();
                }
            } finally {
                hangs--;
                waiting.pop();
            }
        }
        return false;
    }

    private void runUntil(BooleanSupplier done, String otherwise) {
        long end = now + 120 * SECOND;
        while (!done.getAsBoolean()) {
            require(now < end, () -> otherwise);
            turn();
        }
    }

    private void turn() {
        if (!act()) {
            long next = instances.stream().mapToLong(Instance::nextDue).min().orElseThrow();
            now = Math.max(now, Math.min(next, now + SECOND));
            turnsWithoutProgress = 0;
            waiting.forEach(Instance::stalled);
        }
        if (violation != null && waiting.isEmpty()) {
            throw new AssertionError(violation.getMessage(), violation);
        }
    }

    private boolean act() {
        if (stormy && random.nextInt(5) == 0) {
            disturb();
            return true;
        }
        for (Instance instance : List.copyOf(instances)) {
            if (instance.hasShutDown()) {
                replace(instance);
            }
        }
        List<Runnable> ready = new ArrayList<>();
        instances.forEach(instance -> instance.addReadyWork(ready));
        if (!ready.isEmpty()) {
            require(++turnsWithoutProgress < 1000, () -> "6: a relay is in a hot loop");
            pick(ready).run();
        }
        return !ready.isEmpty();
    }

    private void disturb() {
        Instance instance = pick(instances);
        String destination = pick(DESTINATIONS);
        if (strikes(80)) {
            crash(instance);
        } else if (random.nextInt(25) == 0) {
            instance.shutDown();
        } else if (random.nextInt(20) == 0) {
            note(instance.name + " is asked to hand over");
            instance.relayOf(destination).handOver();
        } else if (random.nextInt(25) == 0) {
            instance.pause(random.nextInt(4) == 0, random.nextBoolean() ? List.of(destination) : List.of());
        } else if (strikes(50) || (hanging.contains(destination) && random.nextInt(4) == 0)) {
            note(destination
                    + (hanging.remove(destination) || !hanging.add(destination) ? " answers again" : " hangs"));
        } else if (mayGoBack && random.nextInt(15) == 0) {
            writers.rollBack();
            storeOf(destination).goBack(1 + random.nextInt(20));
            wentBack = true;
            disturbAll("the store goes back in time");
        } else if (exactlyOnce.size() == DESTINATIONS.size() && strikes(15)) {
            writers.rollBack();
            note("the store crashes, and undoes " + storeOf(destination).crash() + " deletes");
        } else if (random.nextInt(12) == 0) {
            operate(instance, destination);
        } else {
            writers.act();
        }
    }

    /** An operator's request, which any instance may serve. */
    private void operate(Instance server, String destination) {
        SimulatedStore store = storeOf(destination);
        List<Hold> holds = store.allHolds();
        int choice = random.nextInt(6);
        if (choice < 2 && !holds.isEmpty()) {
            Hold hold = pick(holds);
            note("an operator parks " + hold.messageId() + ": "
                    + store.park(hold.destination(), hold.messageId(), "", Instant.EPOCH));
        } else if (choice == 2) {
            note("an operator retries " + store.retry(destination, null, Instant.EPOCH) + " of " + destination);
        } else if (choice == 3) {
            note("an operator requeues " + store.requeue(store.deadIds()));
        } else {
            boolean pause = random.nextInt(3) == 0;
            store.setPaused(destination, pause);
            note("an operator " + (pause ? "pauses " : "resumes ") + destination);
        }
        server.requestSurvey();
    }

    private void crash(Instance instance) {
        instance.fault("is killed");
        replace(instance);
    }

    private void replace(Instance instance) {
        instance.end();
        instances.replaceAll(each -> each.equals(instance) ? newInstance() : each);
    }

    private Instance newInstance() {
        return new Instance(this, "relay" + names++, pick(strategies));
    }
}
