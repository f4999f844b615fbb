package dev.scsoutbox.internal.jdbc;

import dev.scsoutbox.store.NewMessage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.springframework.jdbc.core.JdbcOperations;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.util.unit.DataSize;

/** The statements that insert captured messages into one table. Each row begins with the {@code computed} expressions for the {@code first} columns. */
record Insert<T>(Dialect dialect, String table, String first, String computed, List<Column<T>> columns) {

    private static final long COPIED_AT_A_TIME = DataSize.ofMegabytes(2).toBytes();

    static Insert<NewMessage> intoOutbox(Dialect dialect, String table, boolean forCdc) {
        return new Insert<>(
                dialect,
                table,
                "CAPTURED_AT" + (forCdc ? ", TRANSACTION_ID" : ""),
                dialect.now() + (forCdc ? ", pg_current_xact_id()" : ""),
                columnsOf(message -> message));
    }

    static <T> List<Column<T>> columnsOf(Function<T, NewMessage> message) {
        return List.of(
                new Column<>("ID", Column.Type.TEXT, message.andThen(NewMessage::id)),
                new Column<>("BINDING_NAME", Column.Type.TEXT, message.andThen(NewMessage::bindingName)),
                new Column<>("DESTINATION", Column.Type.TEXT, message.andThen(NewMessage::destination)),
                new Column<>("HEADERS", Column.Type.TEXT, message.andThen(NewMessage::headers)),
                new Column<>("PAYLOAD", Column.Type.BYTES, message.andThen(NewMessage::payload)));
    }

    List<Dialect.Clause> of(List<T> rows) {
        return (rows.size() > 1
                        ? dialect.rowSources(computed, columns, rows)
                        : Dialect.valueLists(computed, columns, rows))
                .stream()
                        .map(source -> new Dialect.Clause(into() + source.sql(), source.parameters()))
                        .toList();
    }

    /** An insert that copies rows from a table with the same columns. {@code rows} is the SQL after FROM. */
    String from(String rows) {
        return into() + "SELECT " + computed + ", " + Column.names(columns) + " FROM " + rows;
    }

    /**
     * Copies rows of another table in the given order, and returns how many. Each statement copies only a few
     * megabytes, because MariaDB makes every other insert into the outbox wait while one runs.
     */
    int copy(JdbcOperations jdbc, String source, List<String> ids, String order) {
        String where = dialect.byPrimaryKey(source) + " WHERE ";
        Map<Long, List<String>> parts = new TreeMap<>();
        AtomicLong bytes = new AtomicLong();
        jdbc.query(
                "SELECT ID, " + SqlRows.SIZE + " FROM " + where + SqlRows.idIn(ids) + order,
                (RowCallbackHandler) row -> parts.computeIfAbsent(
                                bytes.getAndAdd(row.getLong(2)) / COPIED_AT_A_TIME, first -> new ArrayList<>())
                        .add(row.getString(1)),
                ids.toArray());
        return parts.values().stream()
                .mapToInt(some -> jdbc.update(from(where + SqlRows.idIn(some) + order), some.toArray()))
                .sum();
    }

    private String into() {
        return "INSERT INTO " + table + " (" + first + ", " + Column.names(columns) + ") ";
    }
}
