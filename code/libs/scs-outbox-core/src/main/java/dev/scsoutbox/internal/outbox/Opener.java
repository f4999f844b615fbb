package dev.scsoutbox.internal.outbox;

import dev.scsoutbox.internal.owner.ThisApplication;
import dev.scsoutbox.internal.store.SharedState;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/** Opens a target's outbox, and finds out whether another target has opened the same one. */
final class Opener {

    private static final Duration PROOF_TIMEOUT = Duration.ofSeconds(5);
    private static final String PROOF = "proof";

    private enum Likeness {
        SAME,
        COPY,
        UNKNOWN
    }

    private final OutboxSource source;
    private final ThisApplication application;
    private final Executor executor;
    private final List<PerOutbox<?>> parts = new CopyOnWriteArrayList<>();

    /** The main outboxes, by id. */
    private final Map<String, Outbox> mains = new ConcurrentHashMap<>();

    Opener(OutboxSource source, ThisApplication application, Executor executor) {
        this.source = source;
        this.application = application;
        this.executor = executor;
    }

    /** From now on an outbox doesn't open without this part. */
    void require(PerOutbox<?> part) {
        parts.add(part);
    }

    void complete(Outbox outbox) {
        parts.forEach(part -> part.of(outbox));
    }

    Outbox open(Target target) {
        Storage storage = source.open(target);
        boolean alone = source.targets().kind() == Targets.Kind.ONE;
        Outbox own = new Outbox(target, storage, application.ownershipOf(storage.state()), null, alone);
        Outbox outbox = alone ? own : place(own, storage);
        try {
            complete(outbox);
        } catch (RuntimeException e) {
            outbox.close();
            throw e;
        }
        outbox.open();
        return outbox;
    }

    /**
     * Returns the outbox to use for a target: its own, or a view of one that another target has opened already.
     * Different ids prove that two outboxes are different. Equal ids prove nothing, since a copy of a database has the
     * original's id, so the two are then compared.
     */
    private Outbox place(Outbox own, Storage storage) {
        String id = own.id();
        Outbox first = mains.putIfAbsent(id, own);
        if (first == null) {
            own.whenClosed(() -> mains.remove(id, own));
            return own;
        }
        return switch (compare(first, own)) {
            case SAME -> new Outbox(own.target(), storage, first.ownership(), first, false);
            case COPY -> {
                OutboxIds.renew(own.state().orElseThrow());
                yield place(own, storage);
            }
            // The first database is down or read-only, so this one may be its promoted replica. If the two are the same
            // after all, the outbox's lock keeps their relays from publishing at once.
            case UNKNOWN -> own;
        };
    }

    /**
     * Finds out whether two outboxes are the same, by writing a token to the first and looking for it in the second.
     */
    private Likeness compare(Outbox first, Outbox second) {
        SharedState writer = first.state().orElseThrow();
        String token = OutboxIds.random();
        boolean written = CompletableFuture.runAsync(() -> writer.put(PROOF, token, token), executor)
                .orTimeout(PROOF_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
                .handle((done, failure) -> failure == null)
                .join();
        if (!written) {
            return Likeness.UNKNOWN;
        }
        try {
            return second.state().orElseThrow().get(PROOF, token).isPresent() ? Likeness.SAME : Likeness.COPY;
        } finally {
            writer.remove(PROOF, token);
        }
    }
}
