package dev.scsoutbox.internal.store;

import dev.scsoutbox.store.NewMessage;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What {@code OutboxOperations} needs of the archive. */
public interface ArchiveReader {

    /** An archived message, with its position in the outbox and the bytes of its headers and payload. */
    record Entry(String id, long position, long size) {}

    Optional<Summary> find(String id);

    /** Lists by position what was captured in a span of time. It leaves out the original's rows, which have none. */
    List<Entry> list(String destination, Instant from, Instant to, long afterPosition, int limit);

    /** In any order. */
    List<NewMessage> load(List<String> ids);
}
