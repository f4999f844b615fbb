package dev.scsoutbox.internal.relay;

import dev.scsoutbox.store.Hold;
import java.time.Duration;

/** Exponential back-off with jitter. It works from a count, because a hold's attempts outlive the process. */
record Backoff(PublishingProperties.Retry settings, RelayClock clock) {

    Duration after(int failures) {
        double delay = Math.min(
                (double) settings.maxDelay().toNanos(), settings.initialDelay().toNanos() * Math.pow(2, failures - 1));
        return Duration.ofNanos((long) (delay * (1 - clock.jitter() / 4)));
    }

    /** The nanoseconds until a hold is due. One that is implausibly far off came from a wrong clock, and is due now. */
    long remaining(Hold hold) {
        Duration wait = Duration.between(clock.now(), hold.nextAttempt());
        return wait.isNegative() || wait.compareTo(settings.maxDelay().multipliedBy(2)) > 0 ? 0 : wait.toNanos();
    }
}
