package dev.scsoutbox.internal.relay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.internal.config.TrainingRun;
import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import dev.scsoutbox.internal.outbox.Outbox;
import dev.scsoutbox.internal.outbox.OutboxLock;
import dev.scsoutbox.internal.store.SharedState;
import java.util.Locale;
import net.javacrumbs.shedlock.core.LockProvider;
import org.jspecify.annotations.Nullable;
import org.springframework.util.DigestUtils;

/** Chooses an outbox's lock: the application's provider or the store's own, and the lock's name. */
final class Locks {

    private static final String DEFAULT = "outboxPublishingTask";

    private Locks() {}

    static OutboxLock of(Outbox outbox, @Nullable LockProvider custom, @Nullable String configured) {
        String name = configured != null
                ? configured
                : byDefault(outbox.store(), outbox.state().orElse(null));
        if (custom != null) {
            // The application's provider keeps the locks of all outboxes in one place, so each needs its own name.
            return new OutboxLock(
                    custom, outbox.nameOf("lock", name, () -> "outbox-" + outbox.id() + "-publishingTask"));
        }
        return new OutboxLock(
                outbox.store()
                        .lockProvider()
                        .orElseThrow(() -> new OutboxConfigurationException(
                                "The outbox's store has no lock of its own.",
                                "Define one ShedLock LockProvider bean.")),
                name);
    }

    /**
     * The lock's name when none is configured. Two outboxes that share a {@code shedlock} table need different names,
     * and all instances must use the same name for one outbox, so the first to start stores the name.
     */
    private static String byDefault(OutboxMessageRepository store, @Nullable SharedState state) {
        if (state == null || TrainingRun.isActive()) {
            return DEFAULT;
        }
        // If a relay has claimed this outbox before, it did so under the default name, so that name is kept.
        return state.ownTableName()
                .map(table -> state.putIfAbsent(
                        "lock",
                        "lock",
                        store.backlog().claimant() != null
                                ? DEFAULT
                                : "outbox-"
                                        + DigestUtils.md5DigestAsHex(table.toLowerCase(Locale.ROOT)
                                                        .getBytes(UTF_8))
                                                .substring(0, 12)
                                        + "-publishingTask"))
                .orElse(DEFAULT);
    }
}
