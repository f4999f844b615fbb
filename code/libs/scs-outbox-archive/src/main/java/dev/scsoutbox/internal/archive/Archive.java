package dev.scsoutbox.internal.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.scsoutbox.internal.codec.GroupKeys;
import dev.scsoutbox.internal.codec.MessageCodec;
import dev.scsoutbox.internal.store.ArchiveReader;
import dev.scsoutbox.internal.store.Summary;
import dev.scsoutbox.operations.MessageKey;
import dev.scsoutbox.store.NewMessage;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/**
 * One outbox's archive, which is searched by a hash of each message's destination and key. Rows of earlier formats have
 * no hash, so a search first fills in the hashes that {@link KeyHashing} has not yet written.
 */
record Archive(ArchiveStore store, MessageCodec codec) implements ArchiveReader {

    private static final int AT_A_TIME = 500;

    /** Zero for a message without a key. */
    static long keyHash(String destination, byte[] key) {
        byte[] name = destination.getBytes(UTF_8);
        return key.length == 0
                ? 0
                : GroupKeys.number(ByteBuffer.allocate(name.length + 1 + key.length)
                        .put(name)
                        .put((byte) 0)
                        .put(key)
                        .array());
    }

    @Override
    public Optional<ArchiveReader.Published> find(String id) {
        return store.find(id);
    }

    @Override
    public List<ArchiveReader.Published> find(MessageKey key, int limit) {
        return store.findByKey(prepareSearch(key), limit);
    }

    @Override
    public long count(MessageKey key) {
        return store.countByKey(prepareSearch(key));
    }

    @Override
    public long erase(MessageKey key) {
        long hash = prepareSearch(key);
        return IntStream.generate(() -> store.deleteByKey(hash, AT_A_TIME))
                .takeWhile(deleted -> deleted > 0)
                .asLongStream()
                .sum();
    }

    @Override
    public List<ArchiveReader.Entry> list(String destination, Instant from, Instant to, long afterPosition, int limit) {
        return store.list(destination, from, to, afterPosition, limit);
    }

    @Override
    public List<NewMessage> load(List<String> ids) {
        return store.load(ids);
    }

    /** Gives hashes to the rows that lack one, for as long as the condition holds. */
    void hashEarlierRows(BooleanSupplier goOn) {
        while (goOn.getAsBoolean()) {
            List<Summary> some = store.listWithoutKeyHash(AT_A_TIME);
            if (some.isEmpty()) {
                return;
            }
            // Sorted by id, so that two instances lock the rows in the same order.
            Map<String, Long> hashes = new TreeMap<>();
            some.forEach(message ->
                    hashes.put(message.id(), keyHash(message.destination(), codec.searchKey(message.headers()))));
            store.setKeyHashes(hashes);
        }
    }

    private long prepareSearch(MessageKey key) {
        hashEarlierRows(() -> true);
        return keyHash(key.destination(), key.bytes());
    }
}
