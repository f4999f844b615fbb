package dev.scsoutbox.internal.relay;

import dev.scsoutbox.store.Hold;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.springframework.util.ConcurrentLruCache;

/** Exponential back-off with jitter. It works from a count, because a hold's attempts outlive the process. */
final class Backoff {

    private static final int REMEMBERED = 1000;

    private final PublishingProperties.Retry settings;
    private final RelayClock clock;
    private final Duration headStart;

    /** What this instance has lately found that it lacks. */
    private final ConcurrentLruCache<String, String> lacking = new ConcurrentLruCache<>(REMEMBERED, missing -> missing);

    Backoff(PublishingProperties settings, RelayClock clock) {
        this.settings = settings.retry();
        this.clock = clock;
        // Long enough for another instance's next poll, and its turn at the lock.
        this.headStart = Collections.min(List.of(settings.scheduler().fixedRate(), this.settings.maxDelay()))
                .plus(this.settings.initialDelay());
    }

    Duration after(int failures) {
        double delay = Math.min(
                (double) settings.maxDelay().toNanos(), settings.initialDelay().toNanos() * Math.pow(2, failures - 1));
        return Duration.ofNanos((long) (delay * (1 - clock.jitter() / 4)));
    }

    /** Notes a hold that this instance has written. If it lacks something, other instances get the next try before it does. */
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

    /** The nanoseconds until this instance may. */
    long remaining(Hold hold) {
        return until(hold, isForOthers(hold) ? headStart : Duration.ZERO);
    }

    /** A time that is implausibly far off came from a wrong clock, and is due now. */
    private long until(Hold hold, Duration extra) {
        Duration wait = Duration.between(clock.now(), hold.nextAttempt());
        return wait.compareTo(settings.maxDelay().multipliedBy(2)) > 0
                        || wait.plus(extra).isNegative()
                ? 0
                : wait.plus(extra).toNanos();
    }
}
