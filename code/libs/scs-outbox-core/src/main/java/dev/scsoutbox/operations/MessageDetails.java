package dev.scsoutbox.operations;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a message is. Its size is in bytes, and it has no header names if its headers can't be read. */
public record MessageDetails(
        String id,
        State state,
        String destination,
        String binding,
        Instant capturedAt,
        long size,
        List<String> headerNames,
        @Nullable String traceId) {

    /** A message that is being replayed is pending. */
    public enum State {
        @JsonProperty("pending")
        PENDING,
        @JsonProperty("dead")
        DEAD,
        @JsonProperty("archived")
        ARCHIVED
    }
}
