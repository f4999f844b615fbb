package dev.scsoutbox.internal.store;

import dev.scsoutbox.OutboxMessageRepository;
import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import dev.scsoutbox.store.Hold;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Checks the pool or template that an application defines for the relay. */
public final class DedicatedConnection {

    private DedicatedConnection() {}

    /**
     * Checks that both repositories reach the same data, which comparing their addresses can't prove. One writes a
     * hold, and the other must see it. It tries several times, because a running relay may remove that hold first.
     */
    public static void verify(String beanName, OutboxMessageRepository dedicated, OutboxMessageRepository application) {
        RuntimeException failure = null;
        try {
            for (int tries = 0; tries < 3; tries++) {
                if (isSeen(dedicated, application)) {
                    return;
                }
            }
        } catch (RuntimeException e) {
            failure = e;
        }
        throw new OutboxConfigurationException(
                "The bean " + beanName + " does not write to the outbox that the application's sends are stored in.",
                "Point both at the same writable database and schema.",
                failure);
    }

    private static boolean isSeen(OutboxMessageRepository dedicated, OutboxMessageRepository application) {
        String probe = UUID.randomUUID().toString();
        Instant now = Instant.now();
        dedicated.hold(
                null,
                List.of(new Hold(
                        probe, Hold.WHOLE_DESTINATION, "PROBE", probe, Hold.Reason.UNREACHABLE, "none", 0, now, now)),
                Map.of());
        try {
            return !application.holds(probe, List.of(Hold.WHOLE_DESTINATION)).isEmpty();
        } finally {
            dedicated.endHolds(null, probe, List.of(Hold.WHOLE_DESTINATION));
        }
    }
}
