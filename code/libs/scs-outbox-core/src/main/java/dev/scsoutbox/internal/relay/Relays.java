package dev.scsoutbox.internal.relay;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.internal.outbox.Outbox;
import dev.scsoutbox.internal.outbox.OutboxTasks;
import dev.scsoutbox.internal.outbox.Outboxes;
import dev.scsoutbox.internal.threads.Background;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** This instance's relays, one for each outbox. */
final class Relays extends OutboxTasks<RelayTask> implements LocalRelay {

    private final Supplier<PublishingProperties> settings;
    private final Background background;
    private final RelayFactory factory;
    private final Random random = new Random();
    private volatile @Nullable Future<?> balancing;

    Relays(Outboxes outboxes, RelayFactory factory, Supplier<PublishingProperties> settings, Background background) {
        super(outboxes, factory::create);
        this.settings = settings;
        this.factory = factory;
        this.background = background;
    }

    @Override
    public synchronized void start() {
        if (!isRunning()) {
            // A holder sees a request for a hand-over only when it renews its lease, and then needs a moment to comply.
            Duration round =
                    settings.get().scheduler().lease().dividedBy(Lease.RENEWALS).plusSeconds(2);
            balancing = background.every(round, Runnable::run, () -> balance(round));
        }
        super.start();
    }

    @Override
    public synchronized void stop() {
        Optional.ofNullable(balancing).ifPresent(task -> task.cancel(false));
        super.stop();
        // A binder can't unbind a channel once its beans are being destroyed.
        factory.disconnect();
    }

    /** Stops after the web server, inputs and pollers, whose phases are positive, and before the outputs. */
    @Override
    public int getPhase() {
        return 0;
    }

    @Override
    public boolean isActive(Outbox outbox) {
        return of(outbox).filter(RelayTask::isActive).isPresent();
    }

    @Override
    public boolean isPaused(String destination) {
        return settings.get().isPaused(destination);
    }

    @Override
    public void wake(Outbox outbox) {
        of(outbox).ifPresent(relay -> relay.signal().requestSurvey());
    }

    @Override
    public String instance() {
        return factory.instance();
    }

    @Override
    public Optional<Tally.Count> takePublished(Outbox outbox) {
        return of(outbox).flatMap(relay -> relay.tally().take());
    }

    private void balance(Duration round) {
        Map<RelayTask, String> claims = new HashMap<>();
        all().forEach(relay -> relay.rival().ifPresent(claim -> claims.put(relay, claim)));
        Balance.wishes(all().stream().filter(RelayTask::isActive).count(), claims, random)
                .forEach(relay -> relay.wishFor(requireNonNull(claims.get(relay)), round));
    }
}
