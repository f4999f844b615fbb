package dev.scsoutbox.publish.archive;

import java.time.Duration;
import java.util.List;

/** Where the archive is kept. For the library's own modules. */
public interface ArchiveStore {

    /** How long a write may keep the relay waiting. */
    Duration TIMEOUT = Duration.ofSeconds(5);

    /**
     * Stores messages. If it throws, some may have been stored.
     *
     * @throws org.springframework.dao.DuplicateKeyException if one is there already
     * @throws org.springframework.dao.DataIntegrityViolationException if one can't be stored as it is
     */
    void insert(List<ArchivedMessage> messages);
}
