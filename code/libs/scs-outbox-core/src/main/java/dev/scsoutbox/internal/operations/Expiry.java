package dev.scsoutbox.internal.operations;

import java.time.Duration;
import java.time.Instant;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Rows that are deleted when they are old enough.
 *
 * @param property the property that sets the retention, without {@code scs-outbox.}
 * @param retention how long they are kept, or null for ever
 * @param deleteSome deletes a batch of those from before a time, in one short transaction, and returns how many
 */
public record Expiry(String property, @Nullable Duration retention, ToIntFunction<Instant> deleteSome) {

    /** The most rows in a batch. */
    public static final int BATCH = 1000;
}
