package dev.scsoutbox.internal.jdbc;

import dev.scsoutbox.internal.store.Moves;
import dev.scsoutbox.internal.store.Shelf;
import dev.scsoutbox.store.Hold;
import dev.scsoutbox.store.NewMessage;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Moves messages between tables inside the database, so none passes through the application's memory. */
record JdbcMoves(Database database, Tables tables, Insert<NewMessage> insert) implements Moves, Moves.Transactions {

    static final String DEAD_SUFFIX = "_DEAD";
    static final String DEAD_COLUMNS =
            "ID, BINDING_NAME, CAPTURED_AT, DESTINATION, HEADERS, PAYLOAD, SEQ, PARKED_AT, REASON, ERROR_CLASS, ATTEMPTS";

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
        insert.copy(database.jdbc(), tables.dead(), ids, " ORDER BY SEQ");
        database.jdbc().update("DELETE FROM " + tables.dead() + " WHERE " + SqlRows.idIn(ids), ids.toArray());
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
