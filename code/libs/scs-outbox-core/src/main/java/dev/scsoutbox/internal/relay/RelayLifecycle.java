package dev.scsoutbox.internal.relay;

import static java.util.Objects.requireNonNullElse;

import dev.scsoutbox.internal.config.OutboxThreads;
import dev.scsoutbox.internal.trace.MessageTracer;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;
import org.springframework.scheduling.Trigger;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/** Gives the relay its thread, its schedule and the renewal of its lease. None of them is the application's. */
final class RelayLifecycle implements SmartLifecycle, LocalRelay {

    private static final Log logger = LogFactory.getLog(RelayLifecycle.class);

    /** Wakes an idle relay now and then, so that it logs its count of failures. */
    private static final long MAX_SLEEP = TimeUnit.MINUTES.toNanos(1);

    private final Function<Workers, Relay> relays;
    private final @Nullable MessageTracer tracer;
    private final @Nullable Executor customExecutor;
    private final Lease lease;
    private final RelaySignal signal;
    private final Supplier<PublishingProperties> settings;
    private final FailureLog log;
    private final RelayClock clock;

    private volatile @Nullable Started started;

    private record Started(Relay relay, Thread thread, ThreadPoolTaskScheduler timer, List<ExecutorService> pools) {}

    RelayLifecycle(
            Function<Workers, Relay> relays,
            @Nullable MessageTracer tracer,
            @Nullable Executor customExecutor,
            Lease lease,
            RelaySignal signal,
            Supplier<PublishingProperties> settings,
            FailureLog log,
            RelayClock clock) {
        this.relays = relays;
        this.tracer = tracer;
        this.customExecutor = customExecutor;
        this.lease = lease;
        this.signal = signal;
        this.settings = settings;
        this.log = log;
        this.clock = clock;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The timer's error handler sees the failures.
    public void start() {
        if (isRunning()) {
            return;
        }
        ExecutorService store = Workers.pool("store", Workers.STORE_THREADS);
        ExecutorService holds = Workers.pool("holds", 1);
        ExecutorService listeners = Workers.pool("listener", Workers.LISTENER_THREADS);
        ExecutorService senders = Lanes.defaultExecutor();
        Relay relay = relays.apply(
                new Workers(store, holds, listeners, new Lanes(requireNonNullElse(customExecutor, senders), tracer)));
        ThreadPoolTaskScheduler timer = new ThreadPoolTaskScheduler();
        timer.setThreadFactory(OutboxThreads.named("timer"));
        timer.setErrorHandler(log::storeFailed);
        timer.initialize();
        timer.scheduleWithFixedDelay(this::renewLease, lease.renewalInterval());
        Optional<Trigger> trigger = settings.get().scheduler().trigger();
        if (trigger.isPresent()) {
            timer.schedule(signal::requestRun, trigger.get());
        } else if (settings.get().wakesAfterCommit()) {
            // Nothing else would publish what the last shutdown left.
            signal.requestRun();
        }
        Thread thread = OutboxThreads.named("relay").newThread(() -> loop(relay));
        started = new Started(relay, thread, timer, List.of(store, holds, listeners, senders));
        thread.start();
    }

    @Override
    public void stop() {
        Started current = started;
        if (current == null) {
            return;
        }
        current.relay().shutDown();
        try {
            TimeUnit.NANOSECONDS.timedJoin(current.thread(), 3 * Relay.SETTLE_TIME);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        if (current.thread().isAlive()) {
            logger.warn("The relay did not stop in time. Its lock will expire, and what was in flight may be repeated");
            lease.forget();
            current.thread().interrupt();
        }
        current.timer().shutdown();
        current.pools().forEach(ExecutorService::shutdownNow);
        started = null;
    }

    @Override
    public boolean isRunning() {
        return started != null;
    }

    /** Stops after the web server, inputs and pollers, whose phases are positive, and before the outputs. */
    @Override
    public int getPhase() {
        return 0;
    }

    @Override
    public boolean isActive() {
        return lease.isValid();
    }

    @Override
    public boolean isPaused(String destination) {
        return settings.get().isPaused(destination);
    }

    @Override
    public void wake() {
        signal.requestRun();
    }

    private void renewLease() {
        boolean wasValid = lease.isValid();
        lease.renew();
        if (wasValid && !lease.isValid()) {
            signal.wake();
        }
    }

    private void loop(Relay relay) {
        try {
            for (long next = relay.step(); !relay.hasShutDown(); next = relay.step()) {
                signal.await(Math.min(next - clock.nanos(), MAX_SLEEP));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
