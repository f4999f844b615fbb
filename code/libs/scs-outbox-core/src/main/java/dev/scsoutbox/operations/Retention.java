package dev.scsoutbox.operations;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.internal.config.Amounts;
import dev.scsoutbox.internal.config.OutboxLock;
import dev.scsoutbox.internal.config.SharedTask;
import dev.scsoutbox.internal.operations.Expiry;
import dev.scsoutbox.internal.store.OperationsStore;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Deletes expired rows, apart from the relay, which never waits for it. */
final class Retention extends SharedTask {

    private static final Duration LOCKED_FOR = Duration.ofMinutes(1);
    private static final Duration MAX_PERIOD = Duration.ofSeconds(10);

    private final List<Expiry> expiries;
    private final OperationsStore store;

    Retention(List<Expiry> expiries, Supplier<OutboxLock> lock, OperationsStore store) {
        super("retention", lock, period(expiries), LOCKED_FOR);
        this.expiries =
                expiries.stream().filter(expiry -> expiry.retention() != null).toList();
        this.store = store;
        for (Expiry expiry : this.expiries) {
            LogFactory.getLog(Retention.class)
                    .info("scs-outbox.%s deletes rows after %s"
                            .formatted(expiry.property(), Amounts.inWords(requireNonNull(expiry.retention()))));
        }
    }

    private static @Nullable Duration period(List<Expiry> expiries) {
        return expiries.stream()
                .flatMap(expiry -> Stream.ofNullable(expiry.retention()))
                .min(Comparator.naturalOrder())
                .map(shortest -> Collections.min(List.of(shortest, MAX_PERIOD)))
                .orElse(null);
    }

    @Override
    protected void run() {
        expiries.forEach(this::expire);
    }

    /** Rests for as long as each batch took, which leaves the database to the application half of the time. */
    private void expire(Expiry expiry) {
        Instant before = store.now().minus(requireNonNull(expiry.retention()));
        long start = System.nanoTime();
        long end = start + LOCKED_FOR.toNanos() * 3 / 4 / expiries.size();
        while (isRunning() && start - end < 0 && expiry.deleteSome().applyAsInt(before) > 0) {
            LockSupport.parkNanos(System.nanoTime() - start);
            start = System.nanoTime();
        }
    }
}
