package dev.scsoutbox.operations;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What has become of a message.
 *
 * @param id its id
 * @param state where it is
 * @param destination its topic or exchange
 * @param binding its binding
 * @param capturedAt when it was stored, or last put back in the outbox
 * @param size the bytes of its headers and payload
 * @param headerNames the names of its headers; none if they can't be read
 * @param traceId the trace of its send, if it has one
 * @param dueAt when it goes to the outbox, if it is scheduled
 * @param waiting what keeps it, if it is pending
 * @param deadLetter when and why it was parked, if it is dead
 * @param published when and where, if it is archived
 */
public record MessageDetails(
        String id,
        State state,
        String destination,
        String binding,
        Instant capturedAt,
        long size,
        List<String> headerNames,
        @Nullable String traceId,
        @Nullable Instant dueAt,
        @Nullable Waiting waiting,
        @Nullable DeadLetter deadLetter,
        @Nullable Published published) {

    /** Where a message is. One that is being replayed is pending. */
    public enum State {
        /** To be sent later. */
        @JsonProperty("scheduled")
        SCHEDULED,
        /** In the outbox. */
        @JsonProperty("pending")
        PENDING,
        /** Among the dead letters. */
        @JsonProperty("dead")
        DEAD,
        /** Published, and kept in the archive. */
        @JsonProperty("archived")
        ARCHIVED
    }

    /**
     * What keeps a pending message. If nothing does, it only waits its turn.
     *
     * @param paused whether its destination is paused
     * @param behind the message that its group waits for, which may be this one
     */
    public record Waiting(boolean paused, @Nullable HeldMessage behind) {}

    /**
     * A message's first delivery.
     *
     * @param at when it was archived, just after the broker had acknowledged it
     * @param partition its partition; null for another broker than Kafka, and for a message of format 0.1
     * @param offset its offset in that partition
     */
    public record Published(
            Instant at,
            @Nullable Integer partition,
            @Nullable Long offset) {}
}
