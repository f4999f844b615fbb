package dev.scsoutbox.internal.relay;

import java.time.Duration;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import net.javacrumbs.shedlock.core.ExtensibleLockProvider;
import net.javacrumbs.shedlock.core.SimpleLock;

/** A ShedLock lock on a given clock. Like that of ShedLock's MongoDB provider, its unlock doesn't check the owner. */
final class SimulatedLock {

    /** Runs a call on its way to the database. */
    interface Network {
        Optional<SimpleLock> call(Supplier<Optional<SimpleLock>> call);
    }

    private final LongSupplier nanos;
    private Runnable holder;
    private long until = Long.MIN_VALUE;
    private boolean takenAway;

    SimulatedLock(LongSupplier nanos) {
        this.nanos = nanos;
    }

    /** {@code onLoss} runs when another takes a lock that this owner has not released, and stands for the owner. */
    ExtensibleLockProvider provider(Runnable onLoss, Network network) {
        return request -> network.call(() -> {
            if (until > nanos.getAsLong()) {
                return Optional.empty();
            }
            if (holder != null) {
                holder.run();
            }
            return grant(onLoss, network, request.getLockAtMostFor());
        });
    }

    /** Whether a late unlock has ever released a successor's lock, which the successor can't know at once. */
    boolean wasTakenAway() {
        return takenAway;
    }

    boolean isHeldBy(Runnable owner) {
        return owner.equals(holder) && until > nanos.getAsLong();
    }

    private Optional<SimpleLock> grant(Runnable owner, Network network, Duration term) {
        holder = owner;
        until = nanos.getAsLong() + term.toNanos();
        return Optional.of(new SimpleLock() {
            @Override
            public void unlock() {
                network.call(() -> {
                    if (holder != null && !holder.equals(owner)) {
                        holder.run();
                        takenAway = true;
                    }
                    holder = null;
                    until = Long.MIN_VALUE;
                    return Optional.empty();
                });
            }

            @Override
            public Optional<SimpleLock> extend(Duration atMost, Duration atLeast) {
                return network.call(() -> isHeldBy(owner) ? grant(owner, network, atMost) : Optional.empty());
            }
        });
    }
}
