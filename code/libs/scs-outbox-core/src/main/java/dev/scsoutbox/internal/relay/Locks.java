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

/** Finds an outbox's lock: whose it is, and under which name. */
final class Locks {

    private static final String DEFAULT = "outboxPublishingTask";

    private Locks() {}

    static OutboxLock of(Outbox outbox, @Nullable LockProvider custom, @Nullable String configured) {
        String name = configured != null
                ? configured
                : byDefault(outbox.store(), outbox.state().orElse(null));
        if (custom != null) {
            // The application's provider keeps the locks of all outboxes in one place.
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

    /** Two outboxes beside one {@code shedlock} table need a lock each, and every instance needs the same, so the first start stores the name. */
    private static String byDefault(OutboxMessageRepository store, @Nullable SharedState state) {
        if (state == null || TrainingRun.isActive()) {
            return DEFAULT;
        }
        // An outbox that has been published from keeps the name under which that happened.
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
