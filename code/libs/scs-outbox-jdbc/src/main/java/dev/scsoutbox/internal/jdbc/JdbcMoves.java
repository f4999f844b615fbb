package dev.scsoutbox.internal.jdbc;

import dev.scsoutbox.internal.store.Moves;
import dev.scsoutbox.internal.store.Shelf;
import dev.scsoutbox.store.Hold;
import dev.scsoutbox.store.NewMessage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.util.unit.DataSize;

/** Moves messages between tables inside the database, so none passes through the application's memory. */
record JdbcMoves(Database database, Tables tables, Insert<NewMessage> insert) implements Moves, Moves.Transactions {

    static final String DEAD_SUFFIX = "_DEAD";
    static final String DEAD_COLUMNS =
            "ID, BINDING_NAME, CAPTURED_AT, DESTINATION, HEADERS, PAYLOAD, SEQ, PARKED_AT, REASON, ERROR_CLASS, ATTEMPTS";

    private static final long COPIED_AT_A_TIME = DataSize.ofMegabytes(2).toBytes();

    @Override
    public <T> T run(Function<Moves, T> work) {
        return database.call(() -> work.apply(this));
    }

    @Override
    public int makeDue(String destination, @Nullable String messageId, Instant time) {
        return new HoldTable(database, tables).makeDue(destination, messageId, time);
    }

    @Override
    public List<Hold> holdsNaming(String destination, String messageId) {
        return new HoldTable(database, tables).naming(destination, messageId);
    }

    @Override
    public Set<String> lock(Shelf shelf, List<String> ids) {
        return new HashSet<>(database.jdbc()
                .query(
                        "SELECT ID FROM " + (shelf == Shelf.DEAD ? tables.dead() : tables.messages()) + " WHERE "
                                + SqlRows.idIn(ids) + " FOR UPDATE",
                        (row, number) -> row.getString(1),
                        ids.toArray()));
    }

    @Override
    public void moveToDead(Hold hold, String reason) {
        database.jdbc()
                .update(
                        "INSERT INTO %s (%s) SELECT ID, BINDING_NAME, CAPTURED_AT, DESTINATION, HEADERS, PAYLOAD, SEQ, %s, ?, ?, ? FROM %s WHERE ID = ?"
                                .formatted(
                                        tables.dead(),
                                        DEAD_COLUMNS,
                                        database.dialect().now(),
                                        tables.messages()),
                        reason,
                        hold.errorClass(),
                        hold.attempts(),
                        hold.messageId());
        database.jdbc().update("DELETE FROM " + tables.messages() + " WHERE ID = ?", hold.messageId());
    }

    @Override
    public void moveToOutbox(List<String> ids) {
        copyToOutbox(tables.dead(), ids, " ORDER BY SEQ");
        database.jdbc().update("DELETE FROM " + tables.dead() + " WHERE " + SqlRows.idIn(ids), ids.toArray());
    }

    /**
     * Copies rows of another table in the given order, and returns how many. Each statement copies only a few
     * megabytes, because MariaDB makes every other insert into the outbox wait while one runs.
     */
    int copyToOutbox(String table, List<String> ids, String order) {
        String from = database.dialect().byPrimaryKey(table) + " WHERE ";
        Map<Long, List<String>> parts = new TreeMap<>();
        AtomicLong bytes = new AtomicLong();
        database.jdbc()
                .query(
                        "SELECT ID, " + SqlRows.SIZE + " FROM " + from + SqlRows.idIn(ids) + order,
                        (RowCallbackHandler) row -> parts.computeIfAbsent(
                                        bytes.getAndAdd(row.getLong(2)) / COPIED_AT_A_TIME, first -> new ArrayList<>())
                                .add(row.getString(1)),
                        ids.toArray());
        return parts.values().stream()
                .mapToInt(
                        some -> database.jdbc().update(insert.from(from + SqlRows.idIn(some) + order), some.toArray()))
                .sum();
    }

    @Override
    public void append(List<NewMessage> messages) {
        insert.of(messages)
                .forEach(statement -> database.jdbc()
                        .update(
                                statement.sql(),
                                new Parameters(statement.parameters().toArray())));
    }
}
