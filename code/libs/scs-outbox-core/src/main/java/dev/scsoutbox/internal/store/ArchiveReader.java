package dev.scsoutbox.internal.store;

import dev.scsoutbox.operations.MessageKey;
import dev.scsoutbox.store.NewMessage;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What {@code OutboxOperations} needs of the archive. */
public interface ArchiveReader {

    /** An archived message, with its position in the outbox and the bytes of its headers and payload. */
    record Entry(String id, long position, long size) {}

    /** A message that was published, with its place in Kafka where that is known. */
    record Published(
            Summary message,
            Instant at,
            @Nullable Integer partition,
            @Nullable Long offset) {}

    Optional<Published> find(String id);

    /** The latest first. */
    List<Published> find(MessageKey key, int limit);

    long count(MessageKey key);

    /** Returns how many it deleted. */
    long erase(MessageKey key);

    /**
     * Lists, by position, the messages captured in a span of time. It leaves out rows that InditexTech's scs-outbox
     * archived, which have no position.
     */
    List<Entry> list(String destination, Instant from, Instant to, long afterPosition, int limit);

    /** In any order. */
    List<NewMessage> load(List<String> ids);
}
