package dev.scsoutbox.internal.archive.jdbc;

import dev.scsoutbox.internal.archive.ArchiveStore;
import dev.scsoutbox.internal.archive.ArchivedMessage;
import dev.scsoutbox.internal.jdbc.Column;
import dev.scsoutbox.internal.jdbc.Database;
import dev.scsoutbox.internal.jdbc.SqlDatabases;
import dev.scsoutbox.internal.jdbc.SqlRows;
import dev.scsoutbox.internal.jdbc.TableName;
import dev.scsoutbox.internal.store.ArchiveReader;
import dev.scsoutbox.internal.store.Summary;
import dev.scsoutbox.store.NewMessage;
import dev.scsoutbox.store.Selection;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The archive table. */
record JdbcArchiveStore(Database database, TableName table) implements ArchiveStore {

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
            new Column<>("JSON_PAYLOAD", Column.Type.JSON, ArchivedMessage::json),
            new Column<>("KEY_HASH", Column.Type.NUMBER, ArchivedMessage::keyHash),
            new Column<>("BROKER_PARTITION", Column.Type.NUMBER, ArchivedMessage::partition),
            new Column<>("BROKER_OFFSET", Column.Type.NUMBER, ArchivedMessage::offset));

    static ArchiveStore open(SqlDatabases databases, TableName table) {
        databases.prepare(
                List.of("dev/scsoutbox/archive/schema", "dev/scsoutbox/archive/upgrade"),
                "SCS_OUTBOX_ARCHIVE",
                table,
                COLUMNS.stream().map(Column::name).collect(Collectors.joining(", ", ARCHIVED_AT + ", ", "")));
        return new JdbcArchiveStore(databases.relay(), databases.locate(table));
    }

    @Override
    public void insert(List<ArchivedMessage> messages) {
        database.insert(table, ARCHIVED_AT, COLUMNS, messages, TIMEOUT);
    }

    @Override
    public Optional<ArchiveReader.Published> find(String id) {
        return select("ID = ?", id).stream().findFirst();
    }

    @Override
    public List<ArchiveReader.Published> findByKey(long keyHash, int limit) {
        return select("KEY_HASH = ? ORDER BY KEY_HASH DESC, SEQ DESC " + database.limit(limit), keyHash);
    }

    @Override
    public long countByKey(long keyHash) {
        return database.query(
                        "SELECT COUNT(*) FROM " + table + " WHERE KEY_HASH = ?",
                        (row, number) -> row.getLong(1),
                        keyHash)
                .get(0);
    }

    @Override
    public int deleteByKey(long keyHash, int limit) {
        return database.deleteByIds(
                table.toString(),
                findByKey(keyHash, limit).stream()
                        .map(found -> found.message().id())
                        .toList());
    }

    @Override
    public List<Summary> listWithoutKeyHash(int limit) {
        return select("KEY_HASH IS NULL " + database.limit(limit)).stream()
                .map(ArchiveReader.Published::message)
                .toList();
    }

    @Override
    public void setKeyHashes(Map<String, Long> hashes) {
        database.updateEach(
                "UPDATE " + table + " SET KEY_HASH = ? WHERE ID = ?",
                hashes.entrySet().stream()
                        .map(hash -> new Object[] {hash.getValue(), hash.getKey()})
                        .toList());
    }

    @Override
    public List<ArchiveReader.Entry> list(String destination, Instant from, Instant to, long afterPosition, int limit) {
        return database.query(
                "SELECT ID, SEQ, " + SqlRows.SIZE + " FROM " + table
                        + " WHERE DESTINATION = ? AND CAPTURED_AT >= ? AND CAPTURED_AT < ? AND SEQ > ? ORDER BY SEQ "
                        + database.limit(limit),
                (row, number) -> new ArchiveReader.Entry(row.getString(1), row.getLong(2), row.getLong(3)),
                destination,
                from,
                to,
                afterPosition);
    }

    @Override
    public List<NewMessage> load(List<String> ids) {
        return database.query(
                "SELECT ID, BINDING_NAME, DESTINATION, HEADERS, PAYLOAD FROM " + table + " WHERE " + SqlRows.idIn(ids),
                (row, number) -> SqlRows.message(row),
                ids.toArray());
    }

    /**
     * The condition on the capture time is there only so that the query can use that index. It excludes nothing,
     * because a message is always captured before it is archived.
     */
    @Override
    public int deleteBefore(Instant time, int limit) {
        String query = "SELECT ID FROM " + table
                + " WHERE DESTINATION = ? AND CAPTURED_AT < ? AND ARCHIVED_AT < ?"
                + database.orderInDestination("CAPTURED_AT")
                + database.limit(limit);
        return database.destinations(table).stream()
                .mapToInt(destination -> database.deleteByIds(
                        table.toString(),
                        database.query(query, (row, number) -> row.getString(1), destination, time, time)))
                .sum();
    }

    private List<ArchiveReader.Published> select(String condition, Object... parameters) {
        return database.query(
                "SELECT " + SqlRows.SUMMARY + ", ARCHIVED_AT, BROKER_PARTITION, BROKER_OFFSET FROM " + table + " WHERE "
                        + condition,
                (row, number) -> new ArchiveReader.Published(
                        SqlRows.summary(row, Selection.NOT_HELD),
                        SqlRows.time(row, 7),
                        row.getObject(8, Integer.class),
                        row.getObject(9, Long.class)),
                parameters);
    }
}
