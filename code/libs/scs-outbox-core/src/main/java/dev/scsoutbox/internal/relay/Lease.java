package dev.scsoutbox.internal.relay;

import dev.scsoutbox.internal.config.OutboxLock;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import net.javacrumbs.shedlock.core.ExtensibleLockProvider;
import net.javacrumbs.shedlock.core.LockConfiguration;
import net.javacrumbs.shedlock.core.LockProvider;
import net.javacrumbs.shedlock.core.SimpleLock;
import org.jspecify.annotations.Nullable;

/**
 * The right to publish: a ShedLock lock that is taken briefly and renewed. It counts as held only until a deadline on
 * the monotonic clock, which is set before the lock is asked for, so it ends here before it does in the database.
 */
final class Lease {

    private static final long FORGET_ROW_INTERVAL = TimeUnit.SECONDS.toNanos(5);

    private final LockProvider provider;
    private final String name;
    private final PublishingProperties.Scheduler settings;
    private final RelayClock clock;
    private final boolean renewable;
    private final Duration term;

    private final AtomicReference<@Nullable Grant> grant = new AtomicReference<>();

    /** Keeps an unlock apart from a renewal, which replaces the lock object. */
    private final ReentrantLock providerCall = new ReentrantLock();

    private long handOverAt;
    private long forgetRowAt;

    private record Grant(SimpleLock lock, long deadline) {}

    Lease(OutboxLock lock, PublishingProperties.Scheduler settings, RelayClock clock) {
        this.provider = lock.provider();
        this.name = lock.taskName();
        this.settings = settings;
        this.clock = clock;
        this.renewable =
                provider instanceof ExtensibleLockProvider && settings.lease().compareTo(settings.lockAtMostFor()) < 0;
        this.term = renewable ? settings.lease() : settings.lockAtMostFor();
    }

    boolean tryAcquire() {
        long start = clock.nanos();
        Optional<SimpleLock> lock = provider.lock(new LockConfiguration(clock.now(), name, term, Duration.ZERO));
        if (lock.isPresent()) {
            grant.set(new Grant(lock.get(), deadline(start)));
            // A lock that can't be renewed must leave time to settle what is in flight.
            handOverAt = start + (renewable ? settings.lockAtMostFor().toNanos() : term.toNanos() * 2 / 3);
        } else if (start >= forgetRowAt) {
            OutboxLock.forgetRows(provider);
            forgetRowAt = start + FORGET_ROW_INTERVAL;
        }
        return lock.isPresent();
    }

    Duration renewalInterval() {
        return term.dividedBy(4);
    }

    /** Called on another thread than the relay's. A renewal that throws is tried again until the deadline. */
    void renew() {
        providerCall.lock();
        try {
            Grant current = grant.get();
            long start = clock.nanos();
            if (renewable && current != null && start < current.deadline()) {
                Grant next = current.lock()
                        .extend(term, Duration.ZERO)
                        .map(lock -> new Grant(lock, deadline(start)))
                        .orElse(null);
                grant.compareAndSet(current, next);
            }
        } finally {
            providerCall.unlock();
        }
    }

    boolean isValid() {
        return clock.nanos() < deadline();
    }

    long deadline() {
        Grant current = grant.get();
        return current != null ? current.deadline() : 0;
    }

    long handOverAt() {
        return handOverAt;
    }

    /** Gives up a lapsed lease without unlocking: some providers would unlock a successor's lock. */
    void forget() {
        grant.set(null);
    }

    void release() {
        providerCall.lock();
        try {
            Grant current = grant.getAndSet(null);
            if (current != null && clock.nanos() < current.deadline()) {
                current.lock().unlock();
            }
        } finally {
            providerCall.unlock();
        }
    }

    private long deadline(long start) {
        return start + term.toNanos() * 9 / 10;
    }
}
