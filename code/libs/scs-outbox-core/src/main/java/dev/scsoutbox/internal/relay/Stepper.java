package dev.scsoutbox.internal.relay;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Steps one relay on shared threads: whenever it is woken or its time has come, and never on two threads at once. */
final class Stepper {

    /** Wakes an idle relay now and then, so that it logs its count of failures. */
    private static final long MAX_SLEEP = TimeUnit.MINUTES.toNanos(1);

    /** After so many steps, other relays get their turn. */
    private static final int MAX_IN_A_ROW = 8;

    private final Relay relay;
    private final Executor executor;
    private final ScheduledExecutorService timer;
    private final RelayClock clock;
    private final AtomicInteger wakeUps = new AtomicInteger();
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private @Nullable Future<?> alarm;
    private long alarmAt;

    Stepper(Relay relay, Executor executor, ScheduledExecutorService timer, RelayClock clock) {
        this.relay = relay;
        this.executor = executor;
        this.timer = timer;
        this.clock = clock;
    }

    void wake() {
        if (wakeUps.getAndIncrement() == 0) {
            executor.execute(this::run);
        }
    }

    /** Completes with true when the relay has shut down. Completing it from outside ends the steps too. */
    CompletableFuture<Boolean> ended() {
        return ended;
    }

    private void run() {
        for (int steps = 0; steps < MAX_IN_A_ROW; steps++) {
            int seen = wakeUps.get();
            long next = ended.isDone() ? 0 : relay.step();
            if (ended.isDone() || relay.hasShutDown()) {
                ended.complete(true);
                return;
            }
            if (next > clock.nanos()) {
                wakeBy(next);
                if (wakeUps.addAndGet(-seen) == 0) {
                    return;
                }
            }
        }
        executor.execute(this::run);
    }

    /** Makes sure that the relay is woken by this time. An alarm that is already set for earlier is kept. */
    private void wakeBy(long time) {
        long now = clock.nanos();
        if (alarm == null || alarmAt <= now || time < alarmAt) {
            Optional.ofNullable(alarm).ifPresent(later -> later.cancel(false));
            alarmAt = Math.min(time, now + MAX_SLEEP);
            alarm = timer.schedule(this::wake, alarmAt - now, TimeUnit.NANOSECONDS);
        }
    }
}
