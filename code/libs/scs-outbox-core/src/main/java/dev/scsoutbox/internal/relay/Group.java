package dev.scsoutbox.internal.relay;

import dev.scsoutbox.internal.codec.GroupKeys;
import dev.scsoutbox.store.Hold;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The messages of a destination that keep their order and wait for each other. Its {@code toString} does not show the
 * key.
 */
final class Group {

    /**
     * The group that is a whole destination. It is the only group under the default strategy, and also stands in for a
     * message's group when that can't be determined.
     */
    static final Group WHOLE_DESTINATION = new Group(new byte[0]);

    private final byte[] key;

    Group(byte[] key) {
        this.key = key;
    }

    /** The group number. If two groups happen to share a number, the only effect is that they wait for each other. */
    @SuppressWarnings("ReferenceEquality") // Keyless messages have an empty key too.
    long number() {
        return this == WHOLE_DESTINATION ? Hold.WHOLE_DESTINATION : GroupKeys.number(key);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Group group && Arrays.equals(key, group.key);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(key);
    }
}
