package dev.scsoutbox.operations;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A parked message: what {@link HeldMessage} said of it, and when and why it was parked. */
public record DeadLetter(
        String id,
        String destination,
        String binding,
        int attempts,
        String errorClass,
        @Nullable String traceId,
        Instant parkedAt,
        String reason) {}
