package dev.scsoutbox.operations;

import dev.scsoutbox.internal.config.Background;
import dev.scsoutbox.internal.config.ErrorText;
import dev.scsoutbox.internal.outbox.Outbox;
import dev.scsoutbox.internal.outbox.OutboxTask;
import dev.scsoutbox.internal.relay.LocalRelay;
import dev.scsoutbox.internal.relay.Tally;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Writes this instance's part of the {@link Activity} while it publishes, and nothing while it is idle. */
final class ActivityReporter implements OutboxTask {

    /** Bounds the writes of one turn. The other destinations are counted on, and get a later one. */
    private static final int DESTINATIONS_AT_A_TIME = 40;

    private static final int TURNS_BETWEEN_TIDYING = 1000;

    private final Outbox outbox;
    private final LocalRelay relay;
    private final Background background;
    private volatile @Nullable Future<?> schedule;
    private long turns;

    ActivityReporter(Outbox outbox, LocalRelay relay, Background background) {
        this.outbox = outbox;
        this.relay = relay;
        this.background = background;
    }

    @Override
    public void start() {
        schedule = outbox.state()
                .map(Activity::new)
                .map(activity -> background.every(Activity.PERIOD, background.chores(), () -> report(activity)))
                .orElse(null);
    }

    @Override
    public CompletableFuture<?> stop() {
        Optional.ofNullable(schedule).ifPresent(task -> task.cancel(false));
        return CompletableFuture.completedFuture(null);
    }

    private void report(Activity activity) {
        List<Tally.Count> counts = relay.takePublished(outbox, DESTINATIONS_AT_A_TIME);
        if (counts.isEmpty() && !relay.isActive(outbox)) {
            return;
        }
        try {
            Instant now = outbox.operations().now();
            activity.notePublisher(relay.instance(), now);
            counts.forEach(count -> activity.notePublished(
                    count.destination(), count.messages(), Duration.ofNanos(System.nanoTime() - count.since()), now));
            if (turns++ % TURNS_BETWEEN_TIDYING == 0) {
                activity.forgetIdleDestinations(now);
            }
        } catch (RuntimeException e) {
            // The relay logs a store that fails.
            LogFactory.getLog(ActivityReporter.class).debug("The relay's activity was not noted: " + ErrorText.of(e));
        }
    }
}
