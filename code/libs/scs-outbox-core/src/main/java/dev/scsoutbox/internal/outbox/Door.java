package dev.scsoutbox.internal.outbox;

import dev.scsoutbox.internal.errors.ErrorText;
import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.core.log.LogFormatUtils;

/**
 * Opens one target's outbox, tries again after a failure, and closes the outbox if its database becomes read-only. It
 * calls the database on other threads, one call at a time.
 */
final class Door {

    private static final Log logger = LogFactory.getLog(Outboxes.class);

    /** How soon a database that has failed, or was a replica, is asked again. */
    private static final long RETRY = TimeUnit.SECONDS.toNanos(3);

    /** How often the database of an open outbox is asked whether it has become a replica. */
    private static final long RECHECK = TimeUnit.SECONDS.toNanos(15);

    private final Target target;
    private final OutboxSource source;
    private final Opener opener;
    private final Executor executor;
    private CompletableFuture<?> attempt = CompletableFuture.completedFuture(null);
    private boolean removed;
    private volatile long dueAt = System.nanoTime();
    private volatile @Nullable Outbox outbox;
    private volatile @Nullable RuntimeException failure;
    private volatile boolean replica;

    Door(Target target, OutboxSource source, Opener opener, Executor executor) {
        this.target = target;
        this.source = source;
        this.opener = opener;
        this.executor = executor;
    }

    Target target() {
        return target;
    }

    /**
     * The target's outbox, or null if it isn't open. It is also null if the outbox was shared with another target that
     * has since closed it; this target must then open the outbox itself.
     */
    @Nullable
    Outbox outbox() {
        Outbox present = outbox;
        return present != null && !present.main().isClosed() ? present : null;
    }

    boolean isReplica() {
        return replica;
    }

    @Nullable
    RuntimeException failure() {
        return failure;
    }

    /** Why it isn't open. */
    String problem() {
        RuntimeException known = failure;
        if (replica) {
            return "Its database is read-only.";
        }
        return known == null
                ? "Its database has not answered yet."
                : known instanceof OutboxConfigurationException
                        ? String.valueOf(known.getMessage())
                        : ErrorText.of(known);
    }

    /** Begins an attempt if one is due. */
    void tend() {
        if (System.nanoTime() - dueAt >= 0 || (outbox != null && outbox() == null)) {
            CompletableFuture<?> unused = tryNow();
        }
    }

    /**
     * Returns the attempt to open the outbox that is under way, or starts one. A failure is kept in {@link #failure()},
     * and does not fail the future.
     */
    synchronized CompletableFuture<?> tryNow() {
        if (attempt.isDone() && !removed) {
            attempt = CompletableFuture.runAsync(this::attempt, executor);
        }
        return attempt;
    }

    void remove() {
        synchronized (this) {
            removed = true;
        }
        replace(null);
    }

    private void attempt() {
        try {
            replica = !source.isWritable(target);
            if (replica) {
                replace(null);
            } else if (outbox() == null) {
                Outbox opened = opener.open(target);
                replace(opened);
                // A part may have been required while the outbox was opening, by a caller that didn't yet see it.
                opener.complete(opened);
            }
            failure = null;
        } catch (RuntimeException e) {
            boolean news = failure == null && outbox() == null;
            failure = e;
            if (news) {
                logger.warn("The outbox %s can't be opened, so its sends throw until it can. %s"
                        .formatted(LogFormatUtils.formatValue(target.name(), true), problem()));
            }
        }
        dueAt = System.nanoTime() + (outbox() != null ? RECHECK : RETRY);
    }

    private synchronized void replace(@Nullable Outbox next) {
        Optional.ofNullable(outbox).ifPresent(Outbox::close);
        outbox = next;
        if (removed && next != null) {
            replace(null);
        }
    }
}
