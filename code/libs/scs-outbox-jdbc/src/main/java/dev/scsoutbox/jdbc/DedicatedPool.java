package dev.scsoutbox.jdbc;

import dev.scsoutbox.config.OutboxConfigurationException;
import dev.scsoutbox.store.Hold;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;

/** The relay's own pool, if the application defines one. */
final class DedicatedPool {

    static final String BEAN_NAME = "outboxPublishingDataSource";

    private DedicatedPool() {}

    /**
     * Proves that both pools reach the same tables, which comparing URLs can't: a hold that one writes, the other must
     * see. A running relay may tidy that hold away first, hence several tries.
     */
    static void verify(Database dedicated, Database application, TableName table) {
        try {
            for (int tries = 0; tries < 3; tries++) {
                if (isSeen(dedicated, application, table)) {
                    return;
                }
            }
        } catch (DataAccessException e) {
            throw mismatch(e);
        }
        throw mismatch(null);
    }

    private static boolean isSeen(Database dedicated, Database application, TableName table) {
        String probe = UUID.randomUUID().toString();
        Instant now = Instant.now();
        Hold hold = new Hold(probe, Hold.NO_GROUP, "PROBE", probe, Hold.Reason.UNREACHABLE, "none", 0, now, now);
        HoldTable holds = new HoldTable(dedicated, table);
        dedicated.write(() -> holds.save(List.of(hold)));
        try {
            return !application
                    .read(() -> new HoldTable(application, table).find(probe, List.of(Hold.NO_GROUP)))
                    .isEmpty();
        } finally {
            dedicated.write(() -> holds.deleteAll(probe));
        }
    }

    private static OutboxConfigurationException mismatch(@Nullable Throwable cause) {
        return new OutboxConfigurationException(
                "The bean " + BEAN_NAME
                        + " does not write to the outbox tables that the application's DataSource uses.",
                "Point both at the same writable database and schema.",
                cause);
    }
}
