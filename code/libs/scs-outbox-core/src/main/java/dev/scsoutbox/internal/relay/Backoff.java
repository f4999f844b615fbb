package dev.scsoutbox.internal.relay;

import dev.scsoutbox.store.Hold;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.springframework.util.ConcurrentLruCache;

/**
 * Exponential back-off with jitter. The delay is computed from a count of failures, because a hold's count of attempts
 * is stored and outlives the process.
 */
final class Backoff {

    private static final int REMEMBERED = 1000;

    private final PublishingProperties.Retry settings;
    private final RelayClock clock;
    private final Duration headStart;

    /** The bindings, settings and classes that this instance has recently found itself to lack. */
    private final ConcurrentLruCache<String, String> lacking = new ConcurrentLruCache<>(REMEMBERED, missing -> missing);

    Backoff(PublishingProperties settings, RelayClock clock) {
        this.settings = settings.retry();
        this.clock = clock;
        // The head start lets another instance make its next poll and get the lock before this one tries again.
        this.headStart = Collections.min(List.of(settings.scheduler().fixedRate(), this.settings.maxDelay()))
                .plus(this.settings.initialDelay());
    }

    Duration after(int failures) {
        double delay = Math.min(
                (double) settings.maxDelay().toNanos(), settings.initialDelay().toNanos() * Math.pow(2, failures - 1));
        return Duration.ofNanos((long) (delay * (1 - clock.jitter() / 4)));
    }

    /**
     * Notes a hold that this instance has written. If the hold says that this instance lacks something, other instances
     * may try the message again before this one does.
     */
    void wrote(Hold hold) {
        if (hold.reason() == Hold.Reason.INCOMPATIBLE) {
            lacking.get(hold.errorClass());
        }
    }

    /** Whether the hold waits for something that this instance has found that it lacks. */
    boolean isForOthers(Hold hold) {
        return hold.reason() == Hold.Reason.INCOMPATIBLE && lacking.contains(hold.errorClass());
    }

    /** The nanoseconds until any instance may try the hold. */
    long untilDue(Hold hold) {
        return until(hold, Duration.ZERO);
    }

    /** The nanoseconds until this instance may try the hold, including any head start that it gives to others. */
    long remaining(Hold hold) {
        return until(hold, isForOthers(hold) ? headStart : Duration.ZERO);
    }

    /** A next attempt that is implausibly far off was written with a wrong clock, so the hold counts as due now. */
    private long until(Hold hold, Duration extra) {
        Duration wait = Duration.between(clock.now(), hold.nextAttempt());
        return wait.compareTo(settings.maxDelay().multipliedBy(2)) > 0
                        || wait.plus(extra).isNegative()
                ? 0
                : wait.plus(extra).toNanos();
    }
}
