package dev.scsoutbox.internal.relay;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.internal.outbox.Outbox;
import dev.scsoutbox.internal.outbox.OutboxTask;
import dev.scsoutbox.internal.threads.Background;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.Trigger;

/** Gives one outbox's relay its steps, its schedule and the renewal of its lease. */
final class RelayTask implements OutboxTask {

    private static final String WISH = "wish";

    private final Outbox outbox;
    private final RelayParts parts;
    private final Supplier<Relay> relays;
    private final Background background;
    private volatile @Nullable Started started;

    private record Started(Relay relay, Stepper stepper, List<Future<?>> schedules) {}

    RelayTask(Outbox outbox, RelayParts parts, Supplier<Relay> relays, Background background) {
        this.outbox = outbox;
        this.parts = parts;
        this.relays = relays;
        this.background = background;
    }

    @Override
    public void start() {
        Relay relay = relays.get();
        Stepper stepper =
                new Stepper(relay, parts.workers().steps(), background.timer().getScheduledExecutor(), parts.clock());
        signal().onWake(stepper::wake);
        List<Future<?>> schedules = new ArrayList<>();
        schedules.add(background.every(
                parts.lease().renewalInterval(), parts.workers().steps(), () -> renewLease(relay)));
        PublishingProperties settings = parts.settings().get();
        Optional<Trigger> trigger = settings.scheduler().trigger();
        trigger.map(polls -> background.timer().schedule(signal()::requestSurvey, polls))
                .ifPresent(schedules::add);
        if (trigger.isEmpty() && settings.wakesAfterCommit()) {
            // With no schedule, nothing else would publish the messages that were pending at the last shutdown.
            signal().requestSurvey();
        }
        started = new Started(relay, stepper, schedules);
        parts.workers().crowd().join();
        stepper.wake();
    }

    @Override
    public CompletableFuture<?> stop() {
        Started current = requireNonNull(started);
        started = null;
        current.relay().shutDown();
        return current.stepper()
                .ended()
                .completeOnTimeout(false, 3 * Relay.SETTLE_TIME, TimeUnit.NANOSECONDS)
                .thenAccept(inTime -> {
                    if (!inTime) {
                        LogFactory.getLog(Relay.class)
                                .warn(
                                        "The relay%s did not stop in time. Its lock will expire, and what was in flight may be repeated"
                                                .formatted(outbox.suffix()));
                        parts.lease().forget();
                    }
                    current.schedules().forEach(schedule -> schedule.cancel(false));
                    parts.workers().crowd().leave();
                });
    }

    RelaySignal signal() {
        return parts.signal();
    }

    Tally tally() {
        return parts.listeners().tally();
    }

    boolean isActive() {
        return parts.lease().isValid();
    }

    /** The claim of another instance that has lately kept this one from publishing. */
    Optional<String> rival() {
        return Optional.ofNullable(started).flatMap(current -> current.relay().rival());
    }

    /** Asks the holder of this claim to hand its lease over, and has this relay try for it for {@code patience}. */
    void wishFor(String claim, Duration patience) {
        Optional.ofNullable(started).ifPresent(current -> current.relay().seekTheLease(patience));
        background
                .chores()
                .execute(() -> logging(() -> outbox.state().orElseThrow().put(WISH, WISH, claim)));
    }

    private void renewLease(Relay relay) {
        if (!isActive()) {
            return;
        }
        logging(() -> {
            parts.lease().renew();
            Lease.Claim claim = parts.lease().claim();
            if (parts.workers().crowd().running() > 1
                    && outbox.state()
                            .orElseThrow()
                            .get(WISH, WISH)
                            .filter(claim.name()::equals)
                            .isPresent()) {
                relay.handOver(claim);
            }
        });
        if (!isActive()) {
            signal().wake();
        }
    }

    private void logging(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException e) {
            parts.log().storeFailed(e);
        }
    }
}
