package dev.scsoutbox.internal.relay;

import dev.scsoutbox.store.Hold;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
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
        if (this == WHOLE_DESTINATION) {
            return Hold.WHOLE_DESTINATION;
        }
        try {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(key);
            return Math.max(1, ByteBuffer.wrap(digest).getLong() >>> 1);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JVM has SHA-256", e);
        }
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
