package dev.scsoutbox.operations;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The message that a group waits for.
 *
 * @param id its id
 * @param destination its topic or exchange
 * @param binding its binding
 * @param reason {@code refused}, {@code unreadable} or {@code unreachable}
 * @param attempts how often it has failed in a row; an outage doesn't count
 * @param heldSince when it first failed in this way
 * @param nextAttempt when it is tried again
 * @param errorClass the class of the exception; the log has more
 * @param traceId the trace of its send, if it has one
 */
public record HeldMessage(
        String id,
        String destination,
        String binding,
        String reason,
        int attempts,
        Instant heldSince,
        Instant nextAttempt,
        String errorClass,
        @Nullable String traceId) {}
