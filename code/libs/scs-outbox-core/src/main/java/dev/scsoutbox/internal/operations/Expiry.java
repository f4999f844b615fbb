package dev.scsoutbox.internal.operations;

import dev.scsoutbox.internal.outbox.Outbox;
import java.time.Duration;
import java.time.Instant;
import java.util.function.ToIntBiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Rows that are deleted when they are old enough.
 *
 * @param property the property that sets the retention, without {@code scs-outbox.}
 * @param retention how long they are kept, or null for ever
 * @param deleteSome deletes one batch of an outbox's rows that are older than the given time, in one short transaction,
 *     and returns how many
 */
public record Expiry(String property, @Nullable Duration retention, ToIntBiFunction<Outbox, Instant> deleteSome) {

    /** The most rows in a batch. */
    public static final int BATCH = 1000;
}
