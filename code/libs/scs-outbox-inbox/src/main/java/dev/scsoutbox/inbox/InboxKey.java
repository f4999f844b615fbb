package dev.scsoutbox.inbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.scsoutbox.store.NewMessage;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/** What makes a message a duplicate. Its errors never quote an id, which may be any header's value. */
record InboxKey(String consumer, String destination, String id) {

    private static final int MAX_ID_BYTES = 128;

    InboxKey {
        Assert.isTrue(
                !consumer.isEmpty()
                        && consumer.length() <= NewMessage.MAX_NAME_LENGTH
                        && destination.length() <= NewMessage.MAX_NAME_LENGTH,
                "The names of a consumer and its destination can have at most 256 characters, and a consumer needs one");
    }

    static String text(@Nullable Object id) {
        String text = id instanceof byte[] bytes
                ? decode(bytes)
                : id instanceof CharSequence || id instanceof UUID ? id.toString() : null;
        if (text == null || text.indexOf('\0') >= 0 || !UTF_8.newEncoder().canEncode(text)) {
            throw new IllegalArgumentException("A message's id must be text or its UTF-8 bytes, but this one is %s."
                    .formatted(
                            id == null ? "missing" : "another " + id.getClass().getSimpleName()));
        }
        int length = text.getBytes(UTF_8).length;
        if (text.isBlank() || length > MAX_ID_BYTES) {
            throw new IllegalArgumentException("A message's id must have 1 to %d bytes, but this one %s."
                    .formatted(MAX_ID_BYTES, text.isBlank() ? "is empty" : "has " + length));
        }
        return text;
    }

    private static @Nullable String decode(byte[] bytes) {
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException e) {
            return null;
        }
    }
}
