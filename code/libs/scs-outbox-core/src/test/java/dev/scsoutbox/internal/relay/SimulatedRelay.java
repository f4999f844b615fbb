package dev.scsoutbox.internal.relay;

import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.internal.binder.Route;
import dev.scsoutbox.internal.outbox.OutboxLock;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** One outbox's relay on one instance: the real one, with turns for its steps and renewals. */
final class SimulatedRelay {

    final SimulatedStore store;
    final RelaySignal signal;

    private final Simulation world;
    private final Instance instance;
    private final Runnable lockOwner;
    private final Lease lease;
    private final Relay relay;
    private boolean woken;
    private boolean stepping;
    private boolean renewing;
    private long stepAt;
    private long renewAt;
    private int disconnects;

    SimulatedRelay(
            Simulation world,
            Instance instance,
            SimulatedStore store,
            Workers workers,
            Grouping grouping,
            FailureLog log,
            RelayClock clock) {
        this.world = world;
        this.instance = instance;
        this.store = store;
        this.lockOwner = () -> instance.fault("loses its lock");
        OutboxLock lock = new OutboxLock(
                world.bug.lock(store.lock().provider(lockOwner, call -> instance.call("lock", true, call))), "lock");
        Map<String, Route> routes = SimulatedSender.routes(world, instance);
        RelayListeners listeners = new RelayListeners(
                null,
                world.random.nextBoolean() ? List.of() : List.of(message -> world.interleave(instance, false)),
                List.of(),
                new Tally(),
                log);
        RelayParts parts = RelayParts.assemble(
                instance.name,
                new RelayParts.Subject(
                        remote(world.bug.store(store)),
                        store,
                        new SimulatedBooks(),
                        lock,
                        "owner",
                        destination -> Instant.MIN,
                        listeners),
                new RelayParts.Shared(
                        instance::settings, Writers.CODEC, (binder, binding) -> routes.get(binding), grouping, clock),
                workers);
        this.lease = parts.lease();
        this.signal = parts.signal();
        this.relay = new Relay(parts, () -> disconnects++, () -> true);
        workers.crowd().join();
        signal.onWake(() -> woken = true);
        signal.requestSurvey();
    }

    int disconnects() {
        return disconnects;
    }

    boolean holdsTheLock() {
        return store.lock().isHeldBy(lockOwner);
    }

    void shutDown() {
        relay.shutDown();
    }

    void handOver() {
        relay.handOver(lease.claim());
    }

    boolean hasShutDown() {
        return !stepping && relay.hasShutDown();
    }

    long nextDue() {
        return Math.min(stepping ? RelayClock.NEVER : stepAt, renewing ? RelayClock.NEVER : renewAt);
    }

    void addReadyWork(List<Runnable> ready) {
        if (!stepping && woken) {
            woken = false;
            stepAt = 0;
        }
        if (!stepping && world.now() >= stepAt) {
            ready.add(this::step);
        }
        if (!renewing && world.now() >= renewAt) {
            ready.add(this::renew);
        }
    }

    private void step() {
        stepping = true;
        Lease.Claim before = lease.claim();
        stepAt = relay.step();
        world.bug.afterStep(relay, lease, before, world.now());
        stepping = false;
    }

    private void renew() {
        renewing = true;
        boolean wasValid = lease.isValid();
        try {
            lease.renew();
        } catch (IllegalStateException e) {
            instance.stalled();
        }
        if (wasValid && !lease.isValid()) {
            signal.wake();
        }
        renewAt = world.now() + lease.renewalInterval().toNanos();
        renewing = false;
    }

    private final class SimulatedBooks implements Books {
        @Override
        public String outboxId() {
            return "outbox";
        }

        @Override
        public boolean canUseReceipts() {
            return true;
        }

        @Override
        public Collection<String> goneForGood(List<String> ids) {
            return instance.call("look", false, () -> {
                store.flush();
                Set<String> pending =
                        store.rows().stream().map(row -> row.message.id()).collect(Collectors.toSet());
                return ids.stream().filter(id -> !pending.contains(id)).toList();
            });
        }

        @Override
        public void note(String destination, String missing) {
            world.require(missing == null, () -> "The broker lacks nothing");
        }
    }

    private OutboxMessageRepository remote(OutboxMessageRepository behind) {
        return Bug.intercept(
                behind,
                (method, arguments, proceed) -> instance.call(method, false, () -> {
                    if (method.equals("claim") && !holdsTheLock()) {
                        world.disturbAll(instance.name + " claims the store late");
                    }
                    if (!method.startsWith("delete")) {
                        return proceed.get();
                    }
                    List<SimulatedStore.Row> before = store.rows();
                    Object result = proceed.get();
                    world.ledger.deleted(before, store);
                    return result;
                }));
    }
}
