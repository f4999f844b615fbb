package dev.scsoutbox.internal.relay;

import dev.scsoutbox.internal.codec.GroupKeys;
import dev.scsoutbox.store.Hold;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The messages of a destination that keep their order and wait for each other. Its {@code toString} is discreet. */
final class Group {

    /** The whole destination: the only group under the default strategy, and that of a message whose own is unknown. */
    static final Group WHOLE_DESTINATION = new Group(new byte[0]);

    private final byte[] key;

    Group(byte[] key) {
        this.key = key;
    }

    /** The group's name in the store. Two groups that share a number merely wait for each other. */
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
