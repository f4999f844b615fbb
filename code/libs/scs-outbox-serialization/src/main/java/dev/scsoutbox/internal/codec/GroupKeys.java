package dev.scsoutbox.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** The bytes by which messages with equal keys are recognized as one group, on every instance and in every format. */
public final class GroupKeys {

    static final String HEADER = "kafka_messageKey";

    // Writes a key object's fields as JSON. That is the same in every JVM, which hashCode and toString need not be.
    private static final JsonMapper BY_VALUE = JsonMapper.builder()
            .changeDefaultVisibility(visibility ->
                    visibility.with(JsonAutoDetect.Visibility.NONE).withFieldVisibility(JsonAutoDetect.Visibility.ANY))
            .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .build();

    private GroupKeys() {}

    static boolean isPlain(Object key) {
        return key instanceof byte[] || key instanceof CharSequence || key instanceof Number || key instanceof UUID;
    }

    static byte[] of(@Nullable Object key) {
        if (key == null) {
            return new byte[0];
        }
        if (isPlain(key)) {
            return key instanceof byte[] bytes ? bytes : key.toString().getBytes(UTF_8);
        }
        try {
            return BY_VALUE.writeValueAsBytes(key);
        } catch (JacksonException e) {
            // Put all keys of this class in one group. A wider group still keeps each key's order.
            return key.getClass().getName().getBytes(UTF_8);
        }
    }

    /** A positive number that stands for these bytes in a store. */
    public static long number(byte[] key) {
        try {
            return Math.max(
                    1,
                    ByteBuffer.wrap(MessageDigest.getInstance("SHA-256").digest(key))
                                    .getLong()
                            >>> 1);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JVM has SHA-256", e);
        }
    }
}
