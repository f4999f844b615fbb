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

    /** Deletes a batch of the messages that were archived before this time, and returns how many it deleted. */
    int deleteBefore(Instant time, int limit);

    Optional<ArchiveReader.Published> find(String id);

    /** Returns the messages with this key hash, the latest first. */
    List<ArchiveReader.Published> findByKey(long keyHash, int limit);

    long countByKey(long keyHash);

    /** Deletes up to {@code limit} messages with this key hash, and returns how many it deleted. */
    int deleteByKey(long keyHash, int limit);

    /** Returns up to {@code limit} messages that were archived in an earlier format, without a key hash. */
    List<Summary> listWithoutKeyHash(int limit);

    /** Stores key hashes. The map's keys are message ids. */
    void setKeyHashes(Map<String, Long> hashes);

    /** As {@link ArchiveReader#list}. */
    List<ArchiveReader.Entry> list(String destination, Instant from, Instant to, long afterPosition, int limit);

    /** Returns the messages with these ids, in any order. */
    List<NewMessage> load(List<String> ids);
}
