package dev.scsoutbox.internal.outbox;

import dev.scsoutbox.internal.store.SharedState;
import java.util.HexFormat;
import java.util.UUID;

/**
 * An outbox's id is random, and stored under the name of its database. So it survives a failover and a restore, while a copy under
 * another name gets one of its own. A copy under the same name has the same id until {@link Opener} finds that out.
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
