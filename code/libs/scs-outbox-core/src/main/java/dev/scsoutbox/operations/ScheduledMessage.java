package dev.scsoutbox.operations;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A message that is to be sent later.
 *
 * @param id its id
 * @param destination its topic or exchange
 * @param binding its binding
 * @param capturedAt when it was scheduled
 * @param dueAt when it goes to the outbox
 * @param traceId the trace of its send, if it has one
 */
public record ScheduledMessage(
        String id,
        String destination,
        String binding,
        Instant capturedAt,
        Instant dueAt,
        @Nullable String traceId) {}
