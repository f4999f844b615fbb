package dev.scsoutbox.internal.archive;

import dev.scsoutbox.internal.outbox.Outbox;
import dev.scsoutbox.internal.outbox.OutboxLock;
import dev.scsoutbox.internal.outbox.PerOutbox;
import dev.scsoutbox.internal.outbox.SharedTask;
import dev.scsoutbox.internal.threads.Background;
import java.time.Duration;

/** Fills in the key hash of rows of earlier formats in the background, so that the first search doesn't have to. */
final class KeyHashing extends SharedTask {

    private static final Duration PERIOD = Duration.ofMinutes(1);

    private final PerOutbox<Archive> archives;

    KeyHashing(Outbox outbox, PerOutbox<Archive> archives, PerOutbox<OutboxLock> locks, Background background) {
        super("keys", outbox, locks, background, PERIOD, PERIOD);

        this.archives = archives;
    }

    /** Works for at most half of each period, and so leaves the database to the application for the other half. */
    @Override
    protected void runAlone() {
        // Another application may lack the classes of the keys, and would store a hash that no search finds.
        if (outbox().ownership().otherOwner().isPresent()) {
            return;
        }
        long end = System.nanoTime() + PERIOD.toNanos() / 2;
        archives.of(outbox()).hashEarlierRows(() -> isRunning() && System.nanoTime() - end < 0);
    }
}
