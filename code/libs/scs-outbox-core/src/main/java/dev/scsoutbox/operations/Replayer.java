package dev.scsoutbox.operations;

import dev.scsoutbox.store.ArchiveReader;
import dev.scsoutbox.store.NewMessage;
import dev.scsoutbox.store.OperationsStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.springframework.util.unit.DataSize;

/** Copies from the archive in transactions of a few megabytes each. */
record Replayer(ArchiveReader archive, OperationsStore store) {

    private static final int MAX_MESSAGES = 10_000;
    private static final int BATCH_ROWS = 500;
    private static final long BATCH_BYTES = DataSize.ofMegabytes(4).toBytes();

    Replay.Result run(Replay request) {
        List<ArchiveReader.Entry> listed = archive.list(
                request.destination(),
                request.from(),
                request.to(),
                Arguments.position("after", request.after()),
                MAX_MESSAGES + 1);
        List<ArchiveReader.Entry> entries = listed.subList(0, Math.min(listed.size(), MAX_MESSAGES));
        String after = listed.size() > MAX_MESSAGES
                ? Long.toString(entries.get(MAX_MESSAGES - 1).position())
                : null;
        int replayed = 0;
        if (!request.dryRun()) {
            List<String> batch = new ArrayList<>();
            long bytes = 0;
            for (ArchiveReader.Entry entry : entries) {
                batch.add(entry.id());
                bytes += entry.size();
                if (batch.size() == BATCH_ROWS
                        || bytes >= BATCH_BYTES
                        || entry.equals(entries.get(entries.size() - 1))) {
                    replayed += copy(batch, request.newIds());
                    batch.clear();
                    bytes = 0;
                }
            }
        }
        return new Replay.Result(entries.size(), replayed, after);
    }

    private int copy(List<String> ids, boolean newIds) {
        Map<String, NewMessage> loaded =
                archive.load(ids).stream().collect(Collectors.toMap(NewMessage::id, message -> message));
        return store.append(ids.stream()
                .map(loaded::get)
                .filter(Objects::nonNull)
                .map(old -> newIds
                        ? new NewMessage(
                                NewMessage.newId(), old.bindingName(), old.destination(), old.headers(), old.payload())
                        : old)
                .toList());
    }
}
