package dev.scsoutbox.internal.jdbc;

import dev.scsoutbox.internal.store.Counts;
import dev.scsoutbox.store.Listing;
import dev.scsoutbox.store.Selection;
import dev.scsoutbox.store.StoredMessage;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.jdbc.core.JdbcTemplate;

/** The relay's statements on the outbox table. The caller supplies the transaction. */
final class MessageTable {

    static final String COLUMNS = "SEQ, ID, BINDING_NAME, CAPTURED_AT, HEADERS, PAYLOAD";

    private static final String QUEUE = " WHERE DESTINATION = ? AND PARKED = ?";
    static final String QUEUE_ORDER = "PARKED, SEQ";

    /**
     * The order for counting. It reads the index backwards, because the entries of deleted rows pile up at the front.
     */
    static final String BACKWARDS = "PARKED DESC, SEQ DESC";

    private final JdbcTemplate jdbc;
    private final Dialect dialect;
    private final String table;

    MessageTable(Database database, Tables tables) {
        this.jdbc = database.jdbc();
        this.dialect = database.dialect();
        this.table = tables.messages();
    }

    long count(int exactUpTo) {
        return Counts.bounded(
                exactUpTo,
                limit -> dialect.count(
                        jdbc, dialect.inQueueOrder(table) + " ORDER BY DESTINATION DESC, " + BACKWARDS, limit),
                () -> dialect.estimateRows(jdbc, table));
    }

    List<Listing.Entry> list(String destination, long heldIn, int limit) {
        return jdbc.query(
                "SELECT SEQ, " + dialect.size() + " AS BYTES FROM " + dialect.inQueueOrder(table) + QUEUE
                        + dialect.orderInDestination(QUEUE_ORDER) + dialect.limit(limit),
                (row, number) -> new Listing.Entry(row.getLong(1), row.getLong(2), null),
                destination,
                heldIn);
    }

    List<StoredMessage> load(String destination, long heldIn, long[] positions) {
        List<StoredMessage> loaded = new ArrayList<>(positions.length);
        Calendar utc = SqlRows.utc();
        for (Dialect.Clause some : dialect.matching(positions, false)) {
            jdbc.query(
                    "SELECT " + COLUMNS + " FROM " + dialect.byPrimaryKey(table) + QUEUE + " AND " + some.sql()
                            + dialect.orderInDestination(QUEUE_ORDER),
                    row -> {
                        loaded.add(toMessage(row, destination, utc));
                    },
                    parameters(destination, heldIn, some));
        }
        return loaded;
    }

    /** Reads {@link #COLUMNS}. */
    static StoredMessage toMessage(ResultSet row, String destination, Calendar utc) throws SQLException {
        return new StoredMessage(
                row.getLong(1),
                row.getString(2),
                row.getString(3),
                destination,
                row.getTimestamp(4, utc).toInstant(),
                row.getString(5),
                row.getBytes(6));
    }

    void delete(Selection messages) {
        change(dialect.deleteFrom(table), messages.destination(), messages.heldIn(), dialect.identifying(messages));
    }

    void setAside(Selection messages, long heldIn) {
        change(move(heldIn), messages.destination(), messages.heldIn(), dialect.identifying(messages));
    }

    /**
     * Moves messages that were set aside back to the destination's main queue. The positions must have been listed in
     * the same transaction.
     */
    void putBack(String destination, long heldIn, long[] positions) {
        change(move(Selection.NOT_HELD), destination, heldIn, dialect.matching(positions, true));
    }

    private String move(long heldIn) {
        return "UPDATE " + dialect.byPrimaryKey(table) + " SET PARKED = " + heldIn;
    }

    /** Returns the number of some group that has messages set aside. */
    Optional<Long> anyHeldGroup(String destination) {
        return jdbc
                .query(
                        "SELECT PARKED FROM " + dialect.inQueueOrder(table) + " WHERE DESTINATION = ? AND PARKED > 0"
                                + dialect.orderInDestination(QUEUE_ORDER) + dialect.limit(1),
                        (row, number) -> row.getLong(1),
                        destination)
                .stream()
                .findFirst();
    }

    private void change(String statement, String destination, long heldIn, List<Dialect.Clause> conditions) {
        for (Dialect.Clause some : conditions) {
            jdbc.update(statement + QUEUE + " AND " + some.sql(), parameters(destination, heldIn, some));
        }
    }

    private static Object[] parameters(String destination, long heldIn, Dialect.Clause condition) {
        return Stream.concat(Stream.of(destination, heldIn), condition.parameters().stream())
                .toArray();
    }
}
