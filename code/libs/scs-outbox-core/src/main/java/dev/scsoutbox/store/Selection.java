package dev.scsoutbox.store;

import java.util.List;

/**
 * Some messages of one destination, for a write. A message belongs to it only if both its position and its id do.
 *
 * @param destination their destination
 * @param heldIn the number of the held group in which they now wait, or {@link #NOT_HELD}
 * @param positions at least one, in ascending order
 * @param ids the id for each position
 */
public record Selection(String destination, long heldIn, long[] positions, List<String> ids) {

    /** The {@code heldIn} of a message that isn't set aside in a held group. */
    public static final long NOT_HELD = 0;

    /** Takes at least one message, all of one destination and in ascending order. */
    public static Selection of(long heldIn, List<StoredMessage> messages) {
        return new Selection(
                messages.get(0).destination(),
                heldIn,
                messages.stream().mapToLong(StoredMessage::position).toArray(),
                messages.stream().map(StoredMessage::id).toList());
    }
}
