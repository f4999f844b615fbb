package dev.scsoutbox.internal.relay;

import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.internal.binder.Route;
import dev.scsoutbox.internal.config.OutboxLock;
import dev.scsoutbox.internal.relay.PublishingProperties.Strategy;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.springframework.util.function.ThrowingSupplier;

/** One application in a simulation: the real relay, wired as its auto-configuration does it, with turns for threads. */
final class Instance {

    private static final long POLL = TimeUnit.SECONDS.toNanos(2);

    final String name;
    boolean frozen;

    /** Whether it has what the messages of the newer version need. */
    final boolean isNewer;

    private final Simulation world;
    private final RelaySignal signal = new RelaySignal();
    private final List<Runnable> lanes = new ArrayList<>();
    private final List<Runnable> tasks = new ArrayList<>();
    private final Runnable lockOwner = this::loseTheLock;
    private final Map<String, Integer> logLines = new HashMap<>();
    private final Lease lease;
    private final Relay relay;
    private final long startedAt;
    private PublishingProperties settings;
    private boolean alive = true;
    private boolean stepping;
    private boolean renewing;
    private long stepAt;
    private long renewAt;
    private long pollAt;
    private int faults;
    private int disconnects;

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
        this.lease = new Lease(
                name,
                new OutboxLock(
                        world.bug.lock(world.store.lock().provider(lockOwner, call -> call("lock", true, call))),
                        "lock"),
                settings.scheduler(),
                clock);
        Grouping grouping = new Grouping(strategy, () -> world.writers::generate);
        Map<String, Route> routes = SimulatedSender.routes(world, this);
        FailureLog log = new FailureLog(clock, this::logged);
        RelayParts parts = new RelayParts(
                remote(world.bug.store(world.store)),
                lease,
                () -> settings,
                grouping.strategy(),
                new MessageReader(
                        Writers.CODEC,
                        new Dispatcher((binder, binding) -> routes.get(binding), "owner"),
                        grouping,
                        destination -> Instant.MIN),
                new Workers(tasks::add, tasks::add, tasks::add, new Lanes(this::execute, null)),
                signal,
                new RelayListeners(
                        world.random.nextBoolean() ? List.of() : List.of(message -> world.interleave(this, false)),
                        List.of(),
                        log),
                new Backoff(settings, clock),
                new Parking(settings.retry().maxAttempts(), world.store),
                log,
                clock);
        this.relay = new Relay(parts, () -> disconnects++, () -> true);
        signal.requestRun();
        world.note(name + " starts, grouping by " + strategy);
    }

    /** Counts up with everything that may excuse a duplicate. */
    int faults() {
        return faults;
    }

    int disconnects() {
        return disconnects;
    }

    boolean isAlive() {
        return alive;
    }

    boolean holdsTheLock() {
        return world.store.lock().isHeldBy(lockOwner);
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

    void requestRun() {
        signal.requestRun();
    }

    void committed(Set<String> destinations) {
        signal.committed(destinations);
    }

    int batchSize() {
        return settings.batchSize();
    }

    void shutDown() {
        world.note(name + " is told to shut down");
        relay.shutDown();
    }

    boolean hasShutDown() {
        return !stepping && !frozen && relay.hasShutDown();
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
            signal.requestRun();
        }
    }

    long nextDue() {
        return frozen
                ? RelayClock.NEVER
                : Math.min(
                        pollAt, Math.min(stepping ? RelayClock.NEVER : stepAt, renewing ? RelayClock.NEVER : renewAt));
    }

    void addReadyWork(List<Runnable> ready) {
        if (frozen) {
            return;
        }
        long now = world.now();
        if (now >= pollAt) {
            pollAt = now + POLL;
            signal.requestRun();
        }
        if (!stepping && ThrowingSupplier.of(() -> signal.await(0)).get()) {
            stepAt = 0;
        }
        if (!stepping && now >= stepAt) {
            ready.add(this::step);
        }
        if (!renewing && now >= renewAt) {
            ready.add(this::renew);
        }
        for (List<Runnable> queue : List.of(lanes, tasks)) {
            queue.forEach(task -> ready.add(() -> {
                queue.remove(task);
                task.run();
            }));
        }
    }

    private void loseTheLock() {
        fault("loses its lock");
    }

    private void step() {
        stepping = true;
        stepAt = relay.step();
        stepping = false;
    }

    private void renew() {
        renewing = true;
        boolean wasValid = lease.isValid();
        try {
            lease.renew();
        } catch (IllegalStateException e) {
            faults++;
        }
        if (wasValid && !lease.isValid()) {
            signal.wake();
        }
        renewAt = world.now() + lease.renewalInterval().toNanos();
        renewing = false;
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

    private OutboxMessageRepository remote(OutboxMessageRepository store) {
        return Bug.intercept(
                store,
                (method, arguments, proceed) -> call(method, false, () -> {
                    if (method.equals("claim") && !holdsTheLock()) {
                        world.disturbAll(name + " claims the store late");
                    }
                    if (!method.equals("delete")) {
                        return proceed.get();
                    }
                    List<SimulatedStore.Row> before = world.store.rows();
                    Object result = proceed.get();
                    world.ledger.deleted(before);
                    return result;
                }));
    }

    /** A call to the database, which can fail before or after it has had its effect. */
    private <T> T call(String what, boolean alone, Supplier<T> effect) {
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
            faults += what.equals("delete") ? 1 : 0;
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
