package dev.scsoutbox.operations;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.internal.outbox.Outbox;
import dev.scsoutbox.internal.outbox.PeriodicTask;
import dev.scsoutbox.internal.relay.LocalRelay;
import dev.scsoutbox.internal.relay.Tally;
import dev.scsoutbox.internal.threads.Background;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes this instance's part of the {@link Activity} while it publishes, and nothing while it is idle. */
final class ActivityReporter extends PeriodicTask {

    /** The most destinations written in one turn. The others keep their counts, and are written in a later turn. */
    private static final int DESTINATIONS_AT_A_TIME = 40;

    private static final int TURNS_BETWEEN_TIDYING = 1000;

    private final @Nullable LocalRelay relay;
    private long turns;

    ActivityReporter(Outbox outbox, @Nullable LocalRelay relay, Background background) {
        super("activity", outbox, background, relay != null && outbox.state().isPresent() ? Activity.PERIOD : null);
        this.relay = relay;
    }

    @Override
    protected void run() {
        long end = System.nanoTime() + Activity.PERIOD.toNanos() / 2;
        Optional<Tally.Count> count = requireNonNull(relay).takePublished(outbox());
        if (count.isEmpty() && !relay.isActive(outbox())) {
            return;
        }
        Activity activity = new Activity(outbox().state().orElseThrow());
        Instant now = outbox().operations().now();
        activity.notePublisher(relay.instance(), now);
        // A turn that ran into the next one would let the publisher's note expire.
        for (int written = 1; count.isPresent(); written++) {
            Tally.Count some = count.get();
            activity.notePublished(
                    some.destination(), some.messages(), Duration.ofNanos(System.nanoTime() - some.since()), now);
            count = written < DESTINATIONS_AT_A_TIME && System.nanoTime() - end < 0
                    ? relay.takePublished(outbox())
                    : Optional.empty();
        }
        if (turns++ % TURNS_BETWEEN_TIDYING == 0) {
            activity.forgetIdleDestinations(now);
        }
    }
}
