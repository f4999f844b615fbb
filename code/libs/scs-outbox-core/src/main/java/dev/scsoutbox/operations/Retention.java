package dev.scsoutbox.operations;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.internal.config.Amounts;
import dev.scsoutbox.internal.operations.Expiry;
import dev.scsoutbox.internal.outbox.Outbox;
import dev.scsoutbox.internal.outbox.OutboxLock;
import dev.scsoutbox.internal.outbox.OutboxTasks;
import dev.scsoutbox.internal.outbox.Outboxes;
import dev.scsoutbox.internal.outbox.PerOutbox;
import dev.scsoutbox.internal.outbox.SharedTask;
import dev.scsoutbox.internal.threads.Background;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Deletes expired rows, apart from the relay, which never waits for it. */
final class Retention extends SharedTask {

    private static final Duration LOCKED_FOR = Duration.ofMinutes(1);
    private static final Duration MAX_PERIOD = Duration.ofSeconds(10);

    private final List<Expiry> expiries;

    private Retention(List<Expiry> expiries, Outbox outbox, PerOutbox<OutboxLock> locks, Background background) {
        super("retention", outbox, locks, background, period(expiries), LOCKED_FOR);
        this.expiries = expiries;
    }

    static OutboxTasks<Retention> inEachOutbox(
            List<Expiry> all, Outboxes outboxes, PerOutbox<OutboxLock> locks, Background background) {
        List<Expiry> expiries =
                all.stream().filter(expiry -> expiry.retention() != null).toList();
        for (Expiry expiry : expiries) {
            LogFactory.getLog(Retention.class)
                    .info("scs-outbox.%s deletes rows after %s"
                            .formatted(expiry.property(), Amounts.inWords(requireNonNull(expiry.retention()))));
        }
        return new OutboxTasks<>(outboxes, outbox -> new Retention(expiries, outbox, locks, background));
    }

    private static @Nullable Duration period(List<Expiry> expiries) {
        return expiries.stream()
                .flatMap(expiry -> Stream.ofNullable(expiry.retention()))
                .min(Comparator.naturalOrder())
                .map(shortest -> Collections.min(List.of(shortest, MAX_PERIOD)))
                .orElse(null);
    }

    @Override
    protected void runAlone() {
        expiries.forEach(this::expire);
    }

    /** Rests for as long as each batch took, which leaves the database to the application half of the time. */
    private void expire(Expiry expiry) {
        Instant before = outbox().operations().now().minus(requireNonNull(expiry.retention()));
        long start = System.nanoTime();
        long end = start + LOCKED_FOR.toNanos() * 3 / 4 / expiries.size();
        while (isRunning() && start - end < 0 && expiry.deleteSome().applyAsInt(outbox(), before) > 0) {
            LockSupport.parkNanos(System.nanoTime() - start);
            start = System.nanoTime();
        }
    }
}
