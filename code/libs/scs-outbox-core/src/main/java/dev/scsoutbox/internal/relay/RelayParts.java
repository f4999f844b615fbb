package dev.scsoutbox.internal.relay;

import static java.util.Objects.requireNonNullElse;

import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.store.ClaimLostException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;

/** What the parts of one relay work with. */
record RelayParts(
        OutboxMessageRepository store,
        Lease lease,
        Supplier<PublishingProperties> settings,
        String strategy,
        MessageReader reader,
        Workers workers,
        Fences fences,
        RelaySignal signal,
        RelayListeners listeners,
        Backoff backoff,
        Parking parking,
        FailureLog log,
        RelayClock clock) {

    /** Starts work on another thread, under the present claim. The relay is woken when it is done. */
    <T> CompletableFuture<T> start(Executor executor, Function<Lease.Claim, T> work) {
        Lease.Claim claim = lease.claim();
        CompletableFuture<T> outcome = new CompletableFuture<>();
        try {
            executor.execute(() -> {
                try {
                    outcome.complete(claim.guard(() -> work.apply(claim)));
                } catch (RuntimeException | Error e) {
                    outcome.completeExceptionally(e);
                }
                signal.wake();
            });
        } catch (RuntimeException | Error e) {
            outcome.completeExceptionally(e);
            signal.wake();
        }
        return outcome;
    }

    /** The result of work that is done. It is empty, and the cause is logged, if the work failed. */
    <T> Optional<T> result(CompletableFuture<T> done) {
        try {
            return Optional.of(done.join());
        } catch (CompletionException e) {
            if (!(e.getCause() instanceof ClaimLostException)) {
                log.storeFailed(requireNonNullElse(e.getCause(), e));
            }
            return Optional.empty();
        }
    }
}
