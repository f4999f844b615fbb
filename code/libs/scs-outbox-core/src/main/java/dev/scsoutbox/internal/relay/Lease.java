package dev.scsoutbox.internal.relay;

import dev.scsoutbox.internal.outbox.OutboxLock;
import dev.scsoutbox.store.ClaimLostException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import net.javacrumbs.shedlock.core.ExtensibleLockProvider;
import net.javacrumbs.shedlock.core.LockConfiguration;
import net.javacrumbs.shedlock.core.LockProvider;
import net.javacrumbs.shedlock.core.SimpleLock;
import org.jspecify.annotations.Nullable;

/**
 * The right to publish: a ShedLock lock that is taken briefly and renewed. It counts as held only until a deadline on
 * the monotonic clock, which is set before the lock is asked for, so it ends here before it does in the database.
 *
 * <p>A lease alone doesn't make it safe to change holds: a relay can freeze after checking it, and move messages behind its
 * successor's back when it wakes. So each grant also has a {@link Claim}, which the store checks.
 */
final class Lease {

    /** How often a lease is renewed in its term. */
    static final int RENEWALS = 4;

    private static final long FORGET_ROW_INTERVAL = TimeUnit.SECONDS.toNanos(5);

    private final LockProvider provider;
    private final String relay;
    private final String name;
    private final PublishingProperties.Scheduler settings;
    private final RelayClock clock;
    private final boolean renewable;
    private final Duration term;

    private final AtomicReference<@Nullable Grant> grant = new AtomicReference<>();

    /** Keeps an unlock from running at the same time as a renewal, which replaces the lock object. */
    private final ReentrantLock providerCall = new ReentrantLock();

    private volatile Claim claim;
    private long grants;
    private long handOverAt;
    private long forgetRowAt;

    /**
     * The name under which one run changes holds. Work left over from a run can't change holds once the next run's
     * claim is in the store.
     */
    static final class Claim {
        private final String name;
        private volatile boolean lost;

        Claim(String name) {
            this.name = name;
        }

        String name() {
            return name;
        }

        /**
         * Throws unless the store's latest claimant is this claim. This also detects a lock that has been granted to
         * two relays at once.
         */
        void check(@Nullable String claimant) {
            if (!name.equals(claimant)) {
                throw new ClaimLostException();
            }
        }

        /** Runs the work, and marks this claim as lost if the work throws a {@link ClaimLostException}. */
        <T> T guard(Supplier<T> work) {
            try {
                return work.get();
            } catch (ClaimLostException e) {
                lost = true;
                throw e;
            }
        }

        boolean isLost() {
            return lost;
        }
    }

    private record Grant(SimpleLock lock, long deadline) {}

    /** {@code relay} must be a name that no other relay has. */
    Lease(String relay, OutboxLock lock, PublishingProperties.Scheduler settings, RelayClock clock) {
        this.relay = relay;
        this.claim = new Claim(relay);
        this.provider = lock.provider();
        this.name = lock.taskName();
        this.settings = settings;
        this.clock = clock;
        this.renewable =
                provider instanceof ExtensibleLockProvider && settings.lease().compareTo(settings.lockAtMostFor()) < 0;
        this.term = renewable ? settings.lease() : settings.lockAtMostFor();
    }

    /** The part of a claim that identifies its instance: the host and a random name, with which every claim begins. */
    static String instanceOf(String claim) {
        return claim.replaceFirst("^([^/]*/[^/]*)/.*", "$1");
    }

    boolean tryAcquire() {
        long start = clock.nanos();
        Optional<SimpleLock> lock = provider.lock(new LockConfiguration(clock.now(), name, term, Duration.ZERO));
        if (lock.isPresent()) {
            grant.set(new Grant(lock.get(), deadline(start)));
            claim = new Claim(relay + "/" + ++grants);
            // A lock that can't be renewed must leave time to settle what is in flight.
            handOverAt = start + (renewable ? settings.lockAtMostFor().toNanos() : term.toNanos() * 2 / 3);
        } else if (start >= forgetRowAt) {
            OutboxLock.forgetRows(provider);
            forgetRowAt = start + FORGET_ROW_INTERVAL;
        }
        return lock.isPresent();
    }

    /** The claim of the latest run. It takes effect only when it has been put in the store. */
    Claim claim() {
        return claim;
    }

    Duration renewalInterval() {
        return term.dividedBy(RENEWALS);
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

    void giveUp() {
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
