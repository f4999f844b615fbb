package dev.scsoutbox.benchmark;

import dev.scsoutbox.servers.SqlDatabase;
import dev.scsoutbox.servers.SqlServer;
import dev.scsoutbox.servers.Technology;
import dev.scsoutbox.store.NewMessage;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** Backlogs in a SQL database. */
final class SqlBacklog implements BacklogStore {

    private final SqlDatabase database;
    private final SingleConnectionDataSource connection;
    private final SingleConnectionDataSource snapshot;
    private final JdbcTemplate jdbc;
    private final boolean postgres;

    SqlBacklog(SqlServer server) {
        this.database = server.newDatabase();
        this.postgres = server == SqlServer.POSTGRESQL;
        this.connection = new SingleConnectionDataSource(database.url(), database.username(), "", true);
        this.snapshot = new SingleConnectionDataSource(database.url(), database.username(), "", true);
        this.jdbc = new JdbcTemplate(connection);
        jdbc.execute("CREATE TABLE bare (id bigint PRIMARY KEY, k %1$s, v %1$s, h text)"
                .formatted(postgres ? "bytea" : "longblob"));
    }

    /** Keeps PostgreSQL from tidying anything that is deleted from now on, until the database is dropped. */
    SqlBacklog withAnOldSnapshot() {
        new JdbcTemplate(snapshot).execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
        return this;
    }

    SqlDatabase database() {
        return database;
    }

    JdbcTemplate jdbc() {
        return jdbc;
    }

    @Override
    public Technology technology() {
        return Technology.SQL;
    }

    @Override
    public Map<String, Object> properties() {
        return database.properties();
    }

    @Override
    public void addToOutbox(List<NewMessage> messages) {
        boolean cdc = messages.get(0).kafkaRecord() != null;
        insert(
                "SCS_OUTBOX (CAPTURED_AT, ID, BINDING_NAME, DESTINATION, HEADERS, PAYLOAD"
                        + (cdc ? ", KAFKA_RECORD, TRANSACTION_ID)" : ")"),
                "(CURRENT_TIMESTAMP, ?, ?, ?, ?, ?" + (cdc ? ", ?, pg_current_xact_id())" : ")"),
                messages,
                message -> Stream.<Object>concat(
                                Stream.of(
                                        message.id(),
                                        message.bindingName(),
                                        message.destination(),
                                        message.headers(),
                                        message.payload()),
                                Stream.ofNullable(message.kafkaRecord()))
                        .toList());
    }

    @Override
    public void addToBare(List<Bare> rows) {
        insert("bare", "(?, ?, ?, ?)", rows, row -> List.of(row.id(), row.key(), row.value(), row.headers()));
    }

    <T> void insert(String table, String placeholders, List<T> rows, Function<T, List<Object>> values) {
        jdbc.update(
                "INSERT INTO " + table + " VALUES " + String.join(",", Collections.nCopies(rows.size(), placeholders)),
                rows.stream().map(values).flatMap(List::stream).toArray());
    }

    @Override
    public List<Bare> readBare(long after, int limit) {
        return jdbc.query(
                "SELECT id, k, v, h FROM bare WHERE id > ? ORDER BY id LIMIT " + limit,
                (row, number) -> new Bare(row.getLong(1), row.getBytes(2), row.getBytes(3), row.getString(4)),
                after);
    }

    @Override
    public void deleteBare(long first, long last) {
        jdbc.update("DELETE FROM bare WHERE id BETWEEN ? AND ?", first, last);
    }

    @Override
    public void settle() {
        jdbc.execute(postgres ? "ANALYZE bare; CHECKPOINT" : "ANALYZE TABLE bare");
    }

    @Override
    public void close() {
        connection.destroy();
        snapshot.destroy();
        database.server().drop(database);
    }
}
