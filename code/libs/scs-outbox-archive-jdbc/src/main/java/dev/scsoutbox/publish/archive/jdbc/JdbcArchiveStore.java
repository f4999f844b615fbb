package dev.scsoutbox.publish.archive.jdbc;

import dev.scsoutbox.jdbc.SqlDatabases;
import dev.scsoutbox.jdbc.TableName;
import dev.scsoutbox.publish.archive.ArchiveStore;
import dev.scsoutbox.publish.archive.ArchivedMessage;
import dev.scsoutbox.store.StoredMessage;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.Calendar;
import java.util.Collections;
import java.util.List;

/** Inserts many rows with one statement, which no driver needs a setting for. */
final class JdbcArchiveStore implements ArchiveStore {

    private static final String COLUMNS =
            "ARCHIVED_AT, ID, BINDING_NAME, SEQ, CAPTURED_AT, DESTINATION, CONTENT_TYPE, HEADERS, PAYLOAD, SERIALIZATION, JSON_PAYLOAD";
    private static final int MAX_ROWS = 1000;

    private final SqlDatabases databases;
    private final String insert;
    private final String row;

    private JdbcArchiveStore(SqlDatabases databases, TableName table) {
        this.databases = databases;
        this.insert = "INSERT INTO " + table + " (" + COLUMNS + ") VALUES ";
        this.row = "(" + databases.now() + ", ?, ?, ?, ?, ?, ?, ?, ?, ?, " + databases.jsonParameter() + ")";
    }

    static ArchiveStore open(SqlDatabases databases, TableName table) {
        databases.prepare(
                List.of("dev/scsoutbox/archive/schema", "dev/scsoutbox/archive/upgrade"),
                "SCS_OUTBOX_ARCHIVE",
                table,
                COLUMNS);
        return new JdbcArchiveStore(databases, table);
    }

    @Override
    public void insert(List<ArchivedMessage> messages) {
        for (int start = 0; start < messages.size(); start += MAX_ROWS) {
            List<ArchivedMessage> some = messages.subList(start, Math.min(messages.size(), start + MAX_ROWS));
            databases.update(
                    insert + String.join(", ", Collections.nCopies(some.size(), row)),
                    statement -> bind(statement, some));
        }
    }

    private static void bind(PreparedStatement statement, List<ArchivedMessage> messages) throws SQLException {
        statement.setQueryTimeout((int) TIMEOUT.toSeconds());
        Calendar utc = SqlDatabases.utc();
        int index = 0;
        for (ArchivedMessage message : messages) {
            StoredMessage stored = message.stored();
            statement.setString(++index, stored.id());
            statement.setString(++index, stored.bindingName());
            statement.setLong(++index, stored.position());
            statement.setTimestamp(++index, Timestamp.from(stored.capturedAt()), utc);
            statement.setString(++index, stored.destination());
            statement.setString(++index, message.contentType());
            statement.setString(++index, stored.headers());
            statement.setBytes(++index, stored.payload());
            statement.setString(++index, message.serialization());
            statement.setString(++index, message.json());
        }
    }
}
