package dev.scsoutbox.operations;

import dev.scsoutbox.internal.codec.MessageCodec;
import dev.scsoutbox.internal.outbox.Outbox;
import dev.scsoutbox.internal.store.ArchiveReader;
import dev.scsoutbox.internal.store.Chunks;
import dev.scsoutbox.internal.store.OperationsStore;
import dev.scsoutbox.internal.store.Shelf;
import dev.scsoutbox.internal.store.Summary;
import dev.scsoutbox.internal.store.Timetable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Finds messages by id or by key. It looks in the order in which a message moves, so it misses none that moves on meanwhile. */
record Finder(Outbox outbox, MessageCodec codec, Optional<ArchiveReader> archive, Predicate<String> isPaused) {

    private static final int DELETED_AT_A_TIME = 500;

    MessageDetails byId(String id) {
        OperationsStore store = outbox.operations();
        return outbox.timetable()
                .flatMap(timetable -> timetable.find(id))
                .map(inspector()::scheduled)
                .or(() -> pending(store.findPending(List.of(id))).stream().findFirst())
                .or(() -> store.findDead(List.of(id)).stream().findFirst().map(inspector()::dead))
                .or(() -> archive.flatMap(reader -> reader.find(id)).map(inspector()::archived))
                .orElseThrow(() -> OperationException.unknown(
                        "id",
                        "No scheduled, pending or dead message has this id. "
                                + (archive.isPresent()
                                        ? "Nor has one in the archive."
                                        : "It may have been published: there is no archive to tell.")));
    }

    KeyHistory byKey(MessageKey key) {
        int oneMore = KeyHistory.LIMIT + 1;
        List<MessageDetails> scheduled = new ArrayList<>();
        scanScheduled(key, entry -> {
            if (scheduled.size() < oneMore) {
                scheduled.add(inspector().scheduled(entry));
            }
        });
        List<List<MessageDetails>> found = List.of(
                scheduled,
                pending(first(Shelf.PENDING, key, oneMore)),
                outbox
                        .operations()
                        .findDead(first(Shelf.DEAD, key, oneMore).stream()
                                .map(Summary::id)
                                .toList())
                        .stream()
                        .map(inspector()::dead)
                        .toList(),
                archive.map(reader -> reader.find(key, oneMore)).orElse(List.of()).stream()
                        .map(inspector()::archived)
                        .toList());
        return new KeyHistory(
                found.stream()
                        .flatMap(some -> some.stream().limit(KeyHistory.LIMIT))
                        .toList(),
                found.stream().anyMatch(some -> some.size() == oneMore),
                archive.isPresent());
    }

    Erasure erase(MessageKey key, boolean dryRun) {
        LongAdder unpublished = new LongAdder();
        scanScheduled(key, entry -> unpublished.increment());
        scan(Shelf.PENDING, key, message -> unpublished.increment());
        List<String> dead = new ArrayList<>();
        scan(Shelf.DEAD, key, message -> dead.add(message.id()));
        return new Erasure(
                archive.map(reader -> dryRun ? reader.count(key) : reader.erase(key))
                        .orElse(0L),
                dryRun
                        ? dead.size()
                        : Chunks.of(dead, DELETED_AT_A_TIME).stream()
                                .mapToLong(outbox.operations()::deleteDead)
                                .sum(),
                unpublished.sum());
    }

    private List<MessageDetails> pending(List<Summary> messages) {
        return messages.isEmpty()
                ? List.of()
                : inspector().pending(messages, isPaused.test(messages.get(0).destination()));
    }

    private List<Summary> first(Shelf shelf, MessageKey key, int limit) {
        List<Summary> found = new ArrayList<>();
        scan(shelf, key, message -> {
            if (found.size() < limit) {
                found.add(message);
            }
        });
        return found;
    }

    /**
     * Reads all of the destination's messages to find those with the key. Only the archive has an index of keys, since
     * one on the outbox would slow every send.
     */
    private void scan(Shelf shelf, MessageKey key, Consumer<Summary> reader) {
        outbox.operations().scan(shelf, key.destination(), message -> {
            if (has(message, key)) {
                reader.accept(message);
            }
        });
    }

    private void scanScheduled(MessageKey key, Consumer<Timetable.Entry> reader) {
        outbox.timetable()
                .ifPresent(timetable -> timetable.scan(key.destination(), entry -> {
                    if (has(entry.message(), key)) {
                        reader.accept(entry);
                    }
                }));
    }

    private boolean has(Summary message, MessageKey key) {
        return Arrays.equals(codec.searchKey(message.headers()), key.bytes());
    }

    private Inspector inspector() {
        return new Inspector(outbox, codec);
    }
}
