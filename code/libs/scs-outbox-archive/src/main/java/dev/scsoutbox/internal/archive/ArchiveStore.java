package dev.scsoutbox.internal.archive;

import dev.scsoutbox.internal.store.ArchiveReader;
import dev.scsoutbox.internal.store.Erasable;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Where the archive is kept. */
public interface ArchiveStore extends ArchiveReader, Erasable {

    /** How long a write may keep the relay waiting. */
    Duration TIMEOUT = Duration.ofSeconds(5);

    /**
     * Stores messages. If it throws, some may have been stored.
     *
     * @throws org.springframework.dao.DuplicateKeyException if one is there already
     * @throws org.springframework.dao.DataIntegrityViolationException if one can't be stored as it is
     */
    void insert(List<ArchivedMessage> messages);

    /** Deletes some of those archived before this time, and returns how many. */
    int deleteBefore(Instant time, int limit);
}
