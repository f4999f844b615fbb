package dev.scsoutbox.internal.relay;

import static java.util.Objects.requireNonNullElse;

import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.internal.binder.Route;
import dev.scsoutbox.internal.codec.MessageCodec;
import dev.scsoutbox.internal.outbox.OutboxLock;
import dev.scsoutbox.internal.store.Repairs;
import dev.scsoutbox.store.ClaimLostException;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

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

    /**
     * The outbox that a relay works on, as a real store or a simulated one supplies it.
     *
     * @param owner the need that a row carries if only this application may publish it
     * @param releasedUpTo the time up to which an operator has released a destination's messages
     */
    record Subject(
            OutboxMessageRepository store,
            Repairs repairs,
            Books books,
            OutboxLock lock,
            String owner,
            Function<String, Instant> releasedUpTo,
            RelayListeners listeners) {}

    /**
     * What all relays of an instance share. {@code routes} finds a route from a binder's name, which may be null, and a
     * binding's name.
     */
    record Shared(
            Supplier<PublishingProperties> settings,
            MessageCodec codec,
            BiFunction<@Nullable String, String, Route> routes,
            Grouping grouping,
            RelayClock clock) {}

    /** Builds the parts of one relay. {@code name} must be one that no other relay has. */
    static RelayParts assemble(String name, Subject subject, Shared shared, Workers workers) {
        PublishingProperties settings = shared.settings().get();
        RelayClock clock = shared.clock();
        FailureLog log = subject.listeners().log();
        return new RelayParts(
                subject.store(),
                new Lease(name, subject.lock(), settings.scheduler(), clock),
                shared.settings(),
                shared.grouping().strategy(),
                new MessageReader(
                        shared.codec(),
                        new Dispatcher(shared.routes(), subject.owner()),
                        shared.grouping(),
                        subject.releasedUpTo()),
                workers,
                new Fences(subject.store(), subject.books(), log, clock),
                new RelaySignal(),
                subject.listeners(),
                new Backoff(settings, clock),
                new Parking(settings.retry().maxAttempts(), subject.repairs()),
                log,
                clock);
    }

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
