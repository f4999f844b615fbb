package dev.scsoutbox.operations;

import dev.scsoutbox.internal.store.ArchiveReader;
import dev.scsoutbox.internal.store.Chunks;
import dev.scsoutbox.internal.store.OperationsStore;
import dev.scsoutbox.internal.store.Repairs;
import dev.scsoutbox.store.NewMessage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.springframework.util.unit.DataSize;

/** Copies from the archive in transactions of a few megabytes each. */
record Replayer(ArchiveReader archive, OperationsStore store, Repairs repairs) {

    private static final int MAX_MESSAGES = 10_000;
    private static final int BATCH_ROWS = 500;
    private static final long BATCH_BYTES = DataSize.ofMegabytes(4).toBytes();

    Replay.Result run(Replay request) {
        // The cursor has the last position and the time at which the first call began. Later calls stop at that time,
        // because copies with new ids are archived too and would otherwise be replayed again.
        String[] cursor = request.after() != null ? request.after().strip().split("@", 2) : new String[0];
        Instant to = cursor.length == 2 ? Instant.ofEpochMilli(Arguments.number("after", cursor[1])) : request.to();
        long began =
                Collections.min(List.of(to.plusNanos(999_999), store.now())).toEpochMilli();
        List<ArchiveReader.Entry> listed = archive.list(
                request.destination(),
                request.from(),
                Collections.min(List.of(to, request.to())),
                cursor.length > 0 ? Arguments.number("after", cursor[0]) : Long.MIN_VALUE,
                MAX_MESSAGES + 1);
        List<ArchiveReader.Entry> entries = listed.subList(0, Math.min(listed.size(), MAX_MESSAGES));
        String after =
                listed.size() > MAX_MESSAGES ? entries.get(MAX_MESSAGES - 1).position() + "@" + began : null;
        if (request.dryRun()) {
            return new Replay.Result(entries.size(), 0, request.newIds() ? 0 : countTaken(entries), after);
        }

        int replayed = 0;
        List<String> batch = new ArrayList<>();
        long bytes = 0;
        for (ArchiveReader.Entry entry : entries) {
            batch.add(entry.id());
            bytes += entry.size();
            if (batch.size() == BATCH_ROWS || bytes >= BATCH_BYTES || entry.equals(entries.get(entries.size() - 1))) {
                replayed += copy(batch, request.newIds());
                batch.clear();
                bytes = 0;
            }
        }
        return new Replay.Result(entries.size(), replayed, entries.size() - replayed, after);
    }

    private int countTaken(List<ArchiveReader.Entry> entries) {
        return Chunks.of(entries.stream().map(ArchiveReader.Entry::id).toList(), BATCH_ROWS).stream()
                .mapToInt(ids ->
                        store.findPending(ids).size() + store.findDead(ids).size())
                .sum();
    }

    private int copy(List<String> ids, boolean newIds) {
        Map<String, NewMessage> loaded =
                archive.load(ids).stream().collect(Collectors.toMap(NewMessage::id, message -> message));
        return repairs.append(ids.stream()
                .map(loaded::get)
                .filter(Objects::nonNull)
                .map(old -> newIds
                        ? new NewMessage(
                                NewMessage.newId(), old.bindingName(), old.destination(), old.headers(), old.payload())
                        : old)
                .toList());
    }
}
