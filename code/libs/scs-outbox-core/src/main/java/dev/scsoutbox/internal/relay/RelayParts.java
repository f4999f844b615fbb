package dev.scsoutbox.internal.relay;

import dev.scsoutbox.OutboxMessageRepository;
import java.util.function.Supplier;

/** What every destination's queue works with. */
record RelayParts(
        OutboxMessageRepository store,
        Claim claim,
        Supplier<PublishingProperties> settings,
        String strategy,
        MessageReader reader,
        ParallelPublisher publisher,
        RelayListeners listeners,
        Backoff backoff,
        Parking parking,
        FailureLog log,
        RelayClock clock) {}
