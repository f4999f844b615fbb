package dev.scsoutbox.internal.relay;

import dev.scsoutbox.internal.relay.PublishingProperties.Strategy;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** One application in a simulation: a relay for each outbox, which share its lanes and its turns for threads. */
final class Instance {

    private static final long POLL = TimeUnit.SECONDS.toNanos(2);

    final String name;
    boolean frozen;

    /** Whether it has what the messages of the newer version need. */
    final boolean isNewer;

    private final Simulation world;
    private final Map<SimulatedStore, SimulatedRelay> relays = new LinkedHashMap<>();
    private final List<Runnable> lanes = new ArrayList<>();
    private final List<Task> tasks = new ArrayList<>();
    private final Map<String, Integer> logLines = new HashMap<>();

    private final long startedAt;
    private PublishingProperties settings;
    private boolean alive = true;

    private long pollAt;
    private int faults;

    /** Work that waits for a thread. */
    private record Task(Runnable work, long dueAt) {}

    Instance(Simulation world, String name, Strategy strategy) {
        this.world = world;
        this.name = name;
        this.isNewer = !world.isStormy() || world.random.nextBoolean();
        this.startedAt = world.now();
        this.pollAt = world.scheduled ? startedAt : RelayClock.NEVER;
        this.settings = new PublishingProperties(
                true,
                1 + world.random.nextInt(6),
                strategy,
                false,
                List.of(),
                world.afterCommit,
                new PublishingProperties.Retry(
                        Duration.ofMillis(200), Duration.ofSeconds(2), world.random.nextInt(6) == 0 ? 2 : null),
                new PublishingProperties.Scheduler(
                        "lock",
                        Duration.ofNanos(POLL),
                        null,
                        null,
                        Duration.ofSeconds(world.pick(List.of(4, 12, 300))),
                        Duration.ofSeconds(3)));
        RelayClock clock = new Clock(Duration.ofMillis(world.random.nextInt(2000)));
        Grouping grouping = new Grouping(strategy, () -> world.writers::generate);
        FailureLog log = new FailureLog(clock, this::logged);
        boolean fewLanes = world.random.nextInt(4) == 0;
        Workers workers = new Workers(
                Runnable::run,
                this::enqueue,
                this::enqueue,
                this::enqueue,
                new Lanes(this::execute, null, trust -> fewLanes ? 1 : trust.lanes),
                new Crowd());
        world.stores.forEach(store -> relays.put(
                store,
                new SimulatedRelay(world, this, store, workers, grouping, log.withSuffix(" " + relays.size()), clock)));
        world.note(name + " starts, grouping by " + strategy);
    }

    /** Counts up with everything that may excuse a duplicate. */
    int faults() {
        return faults;
    }

    SimulatedRelay relayOf(String destination) {
        return relays.get(world.storeOf(destination));
    }

    PublishingProperties settings() {
        return settings;
    }

    boolean isAlive() {
        return alive;
    }

    void fault(String what) {
        faults++;
        world.note(name + " " + what);
    }

    /** Time has passed while one of its calls was under way, or a stale relay has got in its way. */
    void stalled() {
        faults++;
    }

    void requireAlive() {
        if (!alive) {
            throw new IllegalStateException("Nothing that a dead process does has any effect");
        }
    }

    void end() {
        alive = false;
    }

    void requestSurvey() {
        relays.values().forEach(relay -> relay.signal.requestSurvey());
    }

    void committed(Set<String> destinations) {
        destinations.forEach(destination -> relayOf(destination).signal.committed(Set.of(destination)));
    }

    int batchSize() {
        return settings.batchSize();
    }

    void shutDown() {
        world.note(name + " is told to shut down");
        relays.values().forEach(SimulatedRelay::shutDown);
    }

    boolean hasShutDown() {
        return !frozen && relays.values().stream().allMatch(SimulatedRelay::hasShutDown);
    }

    void pause(boolean all, List<String> destinations) {
        PublishingProperties old = settings;
        settings = new PublishingProperties(
                true,
                old.batchSize(),
                old.groupingStrategy(),
                all,
                destinations,
                old.afterCommit(),
                old.retry(),
                old.scheduler());
        if (!settings.equals(old)) {
            world.note(name + " pauses " + (all ? "all" : destinations));
            requestSurvey();
        }
    }

    long nextDue() {
        return frozen
                ? RelayClock.NEVER
                : LongStream.concat(
                                relays.values().stream().mapToLong(SimulatedRelay::nextDue),
                                tasks.stream().mapToLong(Task::dueAt))
                        .reduce(pollAt, Math::min);
    }

    void addReadyWork(List<Runnable> ready) {
        if (frozen) {
            return;
        }
        long now = world.now();
        if (now >= pollAt) {
            pollAt = now + POLL;
            requestSurvey();
        }
        if (tasks.stream().anyMatch(task -> task.dueAt() > now)) {
            stalled();
        }
        relays.values().forEach(relay -> relay.addReadyWork(ready));
        lanes.forEach(lane -> ready.add(() -> {
            lanes.remove(lane);
            lane.run();
        }));
        tasks.stream()
                .filter(task -> task.dueAt() <= now)
                .forEach(task -> ready.add(() -> {
                    tasks.remove(task);
                    task.work().run();
                }));
    }

    /** The threads are shared, so a task may wait for longer than a lease lasts. */
    private void enqueue(Runnable work) {
        boolean waits = world.strikes(40);
        if (waits) {
            fault("has no thread for a while");
        }
        tasks.add(
                new Task(work, world.now() + (waits ? TimeUnit.MILLISECONDS.toNanos(world.random.nextInt(8000)) : 0)));
    }

    private void execute(Runnable lane) {
        if (world.strikes(150)) {
            throw new IllegalStateException("There is no thread");
        }
        lanes.add(lane);
        world.require(
                lanes.size() <= Simulation.DESTINATIONS.size() + Lanes.SPARE,
                () -> "6: " + name + " asks for too many threads");
    }

    private void logged(String line) {
        long minutes = 1 + TimeUnit.NANOSECONDS.toMinutes(world.now() - startedAt);
        int lines = logLines.merge(line.substring(0, line.indexOf(':')), 1, Integer::sum);
        world.require(lines <= 11 * minutes || !alive, () -> "6: " + name + " logs too much");
    }

    /** A call to the database, which can fail before or after it has had its effect. */
    <T> T call(String what, boolean alone, Supplier<T> effect) {
        world.interleave(this, alone);
        failSometimes(what, "is lost");
        T result = effect.get();
        world.interleave(this, alone);
        failSometimes(what, "gets no reply");
        return result;
    }

    private void failSometimes(String what, String how) {
        if (world.strikes(60)) {
            // Only a failed delete is an excuse for a duplicate.
            faults += what.startsWith("delete") ? 1 : 0;
            world.note(name + "'s " + what + " " + how);
            throw new IllegalStateException(how);
        }
    }

    /** The simulation's time, with a time of day that is a little off. */
    private final class Clock implements RelayClock {

        private final Duration skew;

        Clock(Duration skew) {
            this.skew = skew;
        }

        @Override
        public long nanos() {
            return world.now();
        }

        @Override
        public Instant now() {
            return Instant.EPOCH.plus(skew).plusNanos(world.now());
        }

        @Override
        public double jitter() {
            return world.random.nextDouble();
        }
    }
}
