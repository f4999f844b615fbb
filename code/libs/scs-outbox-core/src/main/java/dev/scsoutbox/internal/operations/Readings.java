package dev.scsoutbox.internal.operations;

import dev.scsoutbox.internal.outbox.Outbox;
import dev.scsoutbox.internal.outbox.Outboxes;
import dev.scsoutbox.internal.outbox.PerOutbox;
import dev.scsoutbox.internal.threads.Background;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * A value that is read from each outbox. All outboxes are read in parallel, so a caller that asks for one after another
 * waits about a second in total, and not a second for each.
 */
public final class Readings<T> {

    /** Among several outboxes a reading is used for at least this long, so that it lasts through the scrape that asked for it. */
    private static final Duration SCRAPE = Duration.ofSeconds(2);

    private final Outboxes outboxes;
    private final PerOutbox<BackgroundReading<T>> readings;
    private volatile long refreshedAt = System.nanoTime() - SCRAPE.toNanos();

    /** A value is used for as long as {@code reuse} before it is read again. */
    public Readings(Outboxes outboxes, Function<Outbox, T> source, Duration reuse, Background background) {
        this.outboxes = outboxes;
        this.readings = new PerOutbox<>(outbox -> new BackgroundReading<>(
                () -> source.apply(outbox),
                outboxes.areSeveral() ? Collections.max(List.of(reuse, SCRAPE)) : reuse,
                background.chores()));
    }

    /** Empty if the last reading failed, or if none has come for 10 seconds. */
    @SuppressWarnings("FutureReturnValueIgnored") // A reading handles its own failures.
    public Optional<T> of(Outbox outbox) {
        if (outboxes.areSeveral() && System.nanoTime() - refreshedAt >= SCRAPE.toNanos() / 10) {
            refreshedAt = System.nanoTime();
            outboxes.all().forEach(each -> readings.of(each).refresh());
        }
        return readings.of(outbox).get();
    }
}
