package dev.scsoutbox.internal.outbox;

import dev.scsoutbox.internal.store.SharedState;
import java.util.HexFormat;
import java.util.UUID;

/**
 * An outbox's id is random, and is stored under the name of its database. So the id survives a failover and a restore,
 * while a copy of the database under another name gets a new id. A copy under the same name keeps the original's id
 * until {@link Opener} finds out that it is a copy.
 */
final class OutboxIds {

    private static final String KIND = "id";

    private OutboxIds() {}

    static String read(SharedState state) {
        return state.putIfAbsent(KIND, state.place(), random());
    }

    static void renew(SharedState state) {
        state.put(KIND, state.place(), random());
    }

    static String random() {
        return HexFormat.of().toHexDigits(UUID.randomUUID().getLeastSignificantBits());
    }
}
