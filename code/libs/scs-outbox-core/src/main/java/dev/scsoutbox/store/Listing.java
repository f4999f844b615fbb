package dev.scsoutbox.store;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a store has listed.
 *
 * @param stretches for each stretch that was asked for, its messages by ascending position
 * @param claimant the relay that had made the latest claim when the listing was over
 * @param settled every message up to this position had been committed or rolled back before the listing. It lets the relay skip the
 *     remains of deleted messages
 * @param era a value that changes when the store may have gone back in time. The {@code settled} positions of earlier
 *     listings are then no longer valid
 */
public record Listing(List<List<Entry>> stretches, @Nullable String claimant, long settled, String era) {
    /**
     * A listed message.
     *
     * @param position its position
     * @param size the bytes of its headers and payload
     * @param content the message itself, if the store chooses to save the relay from loading it
     */
    public record Entry(long position, long size, @Nullable StoredMessage content) {}

    /** For a store that can't tell which positions are settled. */
    public Listing(List<List<Entry>> stretches, @Nullable String claimant) {
        this(stretches, claimant, Stretch.HEAD, "");
    }

    /** The positions in one of the stretches. */
    public long[] positions(int stretch) {
        return stretches.get(stretch).stream().mapToLong(Entry::position).toArray();
    }
}
