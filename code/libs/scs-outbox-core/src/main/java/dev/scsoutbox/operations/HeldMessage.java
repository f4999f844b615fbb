package dev.scsoutbox.operations;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The message that a group waits for.
 *
 * @param id its id
 * @param destination its topic or exchange
 * @param binding its binding
 * @param reason {@code refused}, {@code unreadable}, {@code unreachable} or {@code incompatible}
 * @param attempts how often it has failed in a row; neither an outage nor an incompatible instance counts
 * @param heldSince when it first failed in this way
 * @param nextAttempt when it is tried again
 * @param errorClass the class of the exception; the log has more. For {@code incompatible}, what the instance lacks
 * @param traceId the trace of its send, if it has one
 * @param advice the cause and its cure, in words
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
        @Nullable String traceId,
        Advice advice) {}
