package dev.scsoutbox.internal.archive;

import dev.scsoutbox.store.StoredMessage;
import org.jspecify.annotations.Nullable;

/**
 * What the archive keeps of a message.
 *
 * @param stored the outbox's row, unchanged, so that it can be sent again
 * @param keyHash what it is found by
 * @param partition its partition in Kafka
 * @param offset its offset there
 * @param contentType its content type, if it has one
 * @param serialization the engine that wrote the payload, or {@code none}
 * @param json the payload as JSON, with no NUL character, if it has such a form
 */
public record ArchivedMessage(
        StoredMessage stored,
        long keyHash,
        @Nullable Long partition,
        @Nullable Long offset,
        @Nullable String contentType,
        String serialization,
        @Nullable String json) {

    ArchivedMessage withoutJson() {
        return new ArchivedMessage(stored, keyHash, partition, offset, contentType, serialization, null);
    }

    @Override
    public String toString() {
        return "ArchivedMessage " + stored.id();
    }
}
