package dev.scsoutbox.internal.archive.jdbc;

import dev.scsoutbox.internal.archive.ArchiveStore;
import dev.scsoutbox.internal.archive.ArchivedMessage;
import dev.scsoutbox.internal.jdbc.Column;
import dev.scsoutbox.internal.jdbc.SqlDatabases;
import dev.scsoutbox.internal.jdbc.TableName;
import dev.scsoutbox.internal.store.ArchiveReader;
import dev.scsoutbox.internal.store.Summary;
import dev.scsoutbox.store.NewMessage;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** The archive table. */
record JdbcArchiveStore(SqlDatabases databases, TableName table) implements ArchiveStore {

    private static final String ARCHIVED_AT = "ARCHIVED_AT";
    private static final List<Column<ArchivedMessage>> COLUMNS = List.of(
            new Column<>("ID", Column.Type.TEXT, message -> message.stored().id()),
            new Column<>(
                    "BINDING_NAME",
                    Column.Type.TEXT,
                    message -> message.stored().bindingName()),
            new Column<>("SEQ", Column.Type.NUMBER, message -> message.stored().position()),
            new Column<>(
                    "CAPTURED_AT", Column.Type.TIME, message -> message.stored().capturedAt()),
            new Column<>(
                    "DESTINATION", Column.Type.TEXT, message -> message.stored().destination()),
            new Column<>("CONTENT_TYPE", Column.Type.TEXT, ArchivedMessage::contentType),
            new Column<>(
                    "HEADERS", Column.Type.TEXT, message -> message.stored().headers()),
            new Column<>(
                    "PAYLOAD", Column.Type.BYTES, message -> message.stored().payload()),
            new Column<>("SERIALIZATION", Column.Type.TEXT, ArchivedMessage::serialization),
            new Column<>("JSON_PAYLOAD", Column.Type.JSON, ArchivedMessage::json));

    static ArchiveStore open(SqlDatabases databases, TableName table) {
        databases.prepare(
                List.of("dev/scsoutbox/archive/schema", "dev/scsoutbox/archive/upgrade"),
                "SCS_OUTBOX_ARCHIVE",
                table,
                COLUMNS.stream().map(Column::name).collect(Collectors.joining(", ", ARCHIVED_AT + ", ", "")));
        return new JdbcArchiveStore(databases, databases.locate(table));
    }

    @Override
    public void insert(List<ArchivedMessage> messages) {
        databases.insert(table, ARCHIVED_AT, COLUMNS, messages, TIMEOUT);
    }

    @Override
    public Optional<Summary> find(String id) {
        return databases.summaries(table.toString(), List.of(id)).stream().findFirst();
    }

    @Override
    public List<ArchiveReader.Entry> list(String destination, Instant from, Instant to, long afterPosition, int limit) {
        return databases.query(
                "SELECT ID, SEQ, " + SqlDatabases.SIZE + " FROM " + table
                        + " WHERE DESTINATION = ? AND CAPTURED_AT >= ? AND CAPTURED_AT < ? AND SEQ > ? ORDER BY SEQ "
                        + databases.limit(limit),
                (row, number) -> new ArchiveReader.Entry(row.getString(1), row.getLong(2), row.getLong(3)),
                destination,
                from,
                to,
                afterPosition);
    }

    @Override
    public List<NewMessage> load(List<String> ids) {
        return databases.query(
                "SELECT ID, BINDING_NAME, DESTINATION, HEADERS, PAYLOAD FROM " + table + " WHERE "
                        + SqlDatabases.idIn(ids),
                (row, number) -> new NewMessage(
                        row.getString(1), row.getString(2), row.getString(3), row.getString(4), row.getBytes(5)),
                ids.toArray());
    }

    /** A message is captured before it is archived, so the index on the one time finds the other. */
    @Override
    public int deleteBefore(Instant time, int limit) {
        String query = "SELECT ID FROM " + table
                + " WHERE DESTINATION = ? AND CAPTURED_AT < ? AND ARCHIVED_AT < ? ORDER BY DESTINATION, CAPTURED_AT "
                + databases.limit(limit);
        return databases.destinations(table).stream()
                .mapToInt(destination -> databases.deleteByIds(
                        table.toString(),
                        databases.query(query, (row, number) -> row.getString(1), destination, time, time)))
                .sum();
    }

    @Override
    public void eraseAll() {
        databases.update("DELETE FROM " + table);
    }
}
