package dev.scsoutbox.publish.archive.jdbc;

import dev.scsoutbox.jdbc.Column;
import dev.scsoutbox.jdbc.SqlDatabases;
import dev.scsoutbox.jdbc.TableName;
import dev.scsoutbox.publish.archive.ArchiveStore;
import dev.scsoutbox.publish.archive.ArchivedMessage;
import java.util.List;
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
        return new JdbcArchiveStore(databases, table);
    }

    @Override
    public void insert(List<ArchivedMessage> messages) {
        databases.insert(table, ARCHIVED_AT, COLUMNS, messages, TIMEOUT);
    }
}
