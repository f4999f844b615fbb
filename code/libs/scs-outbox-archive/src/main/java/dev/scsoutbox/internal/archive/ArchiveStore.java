package dev.scsoutbox.internal.archive;

import dev.scsoutbox.internal.store.ArchiveReader;
import dev.scsoutbox.internal.store.Summary;
import dev.scsoutbox.store.NewMessage;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Where the archive is kept. */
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

    /** Deletes some of those archived before this time, and returns how many. */
    int deleteBefore(Instant time, int limit);

    Optional<ArchiveReader.Published> find(String id);

    /** The latest first. */
    List<ArchiveReader.Published> findByKey(long keyHash, int limit);

    long countByKey(long keyHash);

    /** Deletes some, and returns how many. */
    int deleteByKey(long keyHash, int limit);

    /** Some messages that were archived before keys were noted. */
    List<Summary> listWithoutKeyHash(int limit);

    /** Takes the hashes by id. */
    void setKeyHashes(Map<String, Long> hashes);

    /** As {@link ArchiveReader#list}. */
    List<ArchiveReader.Entry> list(String destination, Instant from, Instant to, long afterPosition, int limit);

    /** In any order. */
    List<NewMessage> load(List<String> ids);
}
