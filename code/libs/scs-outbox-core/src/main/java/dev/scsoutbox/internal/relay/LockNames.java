package dev.scsoutbox.internal.relay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.internal.config.TrainingRun;
import dev.scsoutbox.internal.store.SharedState;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springframework.util.DigestUtils;

/**
 * Names the lock of an outbox that has no name set for it. Two outboxes beside one {@code shedlock} table need a lock each, and
 * every instance of one outbox needs the same, so the first start stores the name.
 */
final class LockNames {

    private static final String DEFAULT = "outboxPublishingTask";

    private LockNames() {}

    static String of(OutboxMessageRepository store, @Nullable SharedState state) {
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
