package dev.scsoutbox.internal.operations;

import dev.scsoutbox.internal.config.OutboxConfigurationException;
import java.time.Duration;
import java.time.Instant;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Rows that are deleted when they are old enough.
 *
 * @param retention how long they are kept, or null for ever
 * @param deleteSome deletes a batch of those from before a time, in one short transaction, and returns how many
 */
public record Expiry(@Nullable Duration retention, ToIntFunction<Instant> deleteSome) {

    /** The most rows in a batch. */
    public static final int BATCH = 1000;

    /** Takes the value of a property, named without {@code scs-outbox.}. */
    public static void check(@Nullable Duration retention, String property) {
        OutboxConfigurationException.check(
                retention == null || retention.toSeconds() >= 1, property, retention, "1s or more, such as 30d");
    }
}
