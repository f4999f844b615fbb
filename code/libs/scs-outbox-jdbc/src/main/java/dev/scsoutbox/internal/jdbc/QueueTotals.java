package dev.scsoutbox.internal.jdbc;

import dev.scsoutbox.internal.store.Chunks;
import dev.scsoutbox.internal.store.OperationsStore;
import dev.scsoutbox.store.Selection;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.jdbc.core.RowCallbackHandler;

/** Counts the messages of many destinations and finds their oldest, in a few round trips. The caller supplies the transaction. */
record QueueTotals(Database database, Tables tables) {

    private static final int DESTINATIONS_AT_A_TIME = 100;

    /** For a subquery whose destination comes from the outer row. MySQL would sort it unless the order names the destination too. */
    private static final String WHOLE_INDEX_ORDER = " ORDER BY DESTINATION, " + MessageTable.QUEUE_ORDER + " ";

    /** A destination's oldest message is the first of its main queue, or the first of one of its held groups. */
    Map<String, OperationsStore.PendingCount> read(List<String> destinations, int countUpTo) {
        Dialect dialect = database.dialect();
        Map<String, Instant> oldestSetAside = new HashMap<>();
        database.jdbc()
                .query(
                        "SELECT DESTINATION, MIN(OLDEST) FROM (SELECT h.DESTINATION, %s AS OLDEST FROM %s h) firsts GROUP BY DESTINATION"
                                .formatted(first("h.DESTINATION", "h.GROUP_HASH", WHOLE_INDEX_ORDER), tables.holds()),
                        (RowCallbackHandler) row -> oldestSetAside.put(row.getString(1), SqlRows.optionalTime(row, 2)));

        String ofOne =
                "%s, TOTAL FROM (SELECT COUNT(*) AS TOTAL FROM (SELECT SEQ FROM %s WHERE DESTINATION = ?%s %s) listed) counted"
                        .formatted(
                                first(
                                        "?",
                                        "" + Selection.NOT_HELD,
                                        dialect.orderInDestination(MessageTable.QUEUE_ORDER)),
                                dialect.inQueueOrder(tables.messages()),
                                dialect.orderInDestination(MessageTable.BACKWARDS),
                                dialect.limit(countUpTo));
        Map<String, OperationsStore.PendingCount> queues = new HashMap<>();
        for (List<String> some : Chunks.of(destinations, DESTINATIONS_AT_A_TIME)) {
            database.jdbc()
                    .query(
                            IntStream.range(0, some.size())
                                    .mapToObj(index -> "SELECT " + index + ", " + ofOne)
                                    .collect(Collectors.joining(" UNION ALL ")),
                            row -> {
                                String destination = some.get(row.getInt(1));
                                Instant oldest = Stream.of(
                                                SqlRows.optionalTime(row, 2), oldestSetAside.get(destination))
                                        .filter(Objects::nonNull)
                                        .min(Comparator.naturalOrder())
                                        .orElse(null);
                                queues.put(destination, new OperationsStore.PendingCount(row.getLong(3), oldest));
                            },
                            some.stream().flatMap(name -> Stream.of(name, name)).toArray());
        }
        return queues;
    }

    private String first(String destination, String heldIn, String order) {
        return "(SELECT CAPTURED_AT FROM %s WHERE DESTINATION = %s AND PARKED = %s%s%s)"
                .formatted(
                        database.dialect().inQueueOrder(tables.messages()),
                        destination,
                        heldIn,
                        order,
                        database.dialect().limit(1));
    }
}
