package dev.scsoutbox.chaos;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.servers.SqlDatabase;
import dev.scsoutbox.servers.SqlServer;
import dev.scsoutbox.servers.Technology;
import dev.scsoutbox.store.StoredMessage;
import java.net.URI;
import java.sql.Timestamp;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.jdbc.core.JdbcTemplate;

/** A site in PostgreSQL or MariaDB, with a pool of two connections for each instance. */
final class SqlSite implements Site {

    private final SqlDatabase database;
    private final JdbcTemplate jdbc;
    private final Proxy proxy;
    private final boolean postgres;

    SqlSite(SqlServer server) {
        this.database = server.newDatabase();
        this.jdbc = database.jdbc();
        this.proxy =
                new Proxy(URI.create(database.url().substring("jdbc:".length())).getPort());
        this.postgres = server == SqlServer.POSTGRESQL;
        jdbc.execute("CREATE TABLE accounts (id int PRIMARY KEY, last bigint)");
        jdbc.execute("CREATE TABLE transactions (id varchar(36) PRIMARY KEY, account int, last bigint, count int)");
        jdbc.execute("CREATE TABLE effects (effect varchar(64))");
        IntStream.range(0, Books.ACCOUNTS)
                .forEach(account -> jdbc.update("INSERT INTO accounts VALUES (?, 0)", account));
    }

    @Override
    public List<String> settings() {
        // Without prepared statements the proxy can read each request.
        return List.of(
                "spring.datasource.url=" + proxy.inFrontOf(database.url()) + (postgres ? "?prepareThreshold=0" : ""),
                "spring.datasource.username=" + database.username(),
                "spring.datasource.hikari.maximum-pool-size=2",
                Technology.PROPERTY + "=SQL");
    }

    @Override
    public Proxy proxy() {
        return proxy;
    }

    @Override
    public Map<String, String> steps() {
        return new TreeMap<>(Map.of(
                "an insert",
                "INSERT INTO SCS_OUTBOX ",
                "a commit",
                "COMMIT",
                "a survey",
                "FROM SCS_OUTBOX_HOLD",
                "a lock write",
                "shedlock",
                "a claim",
                "SELECT CONTENT",
                "a listing",
                postgres ? "OCTET_LENGTH" : "MESSAGE_SIZE",
                "a load",
                "SELECT SEQ, ID",
                "a delete",
                "DELETE "));
    }

    @Override
    public List<Books.Transaction> transactions() {
        return jdbc.query(
                "SELECT * FROM transactions",
                (row, number) -> new Books.Transaction(row.getString(1), row.getInt(2), row.getLong(3), row.getInt(4)));
    }

    @Override
    public List<String> effects() {
        return jdbc.query("SELECT effect FROM effects", (row, number) -> row.getString(1));
    }

    @Override
    public long pending(List<String> destinations) {
        return count("DESTINATION IN ('" + String.join("', '", destinations) + "')");
    }

    @Override
    public long marked() {
        return count("PARKED > 0");
    }

    @Override
    public void createAsOriginal() {
        jdbc.execute("""
                CREATE TABLE SCS_OUTBOX (ID varchar(36) NOT NULL PRIMARY KEY, BINDING_NAME varchar(256) NOT NULL,
                CAPTURED_AT timestamp NOT NULL, DESTINATION varchar(256) NOT NULL, HEADERS text NOT NULL, PAYLOAD %s NOT NULL)""".formatted(postgres ? "bytea" : "blob"));
    }

    @Override
    public void add(List<StoredMessage> rows, boolean asOriginal) {
        jdbc.update(
                "INSERT INTO SCS_OUTBOX (ID, BINDING_NAME, CAPTURED_AT, DESTINATION, HEADERS, PAYLOAD) VALUES "
                        + String.join(",", Collections.nCopies(rows.size(), "(?, ?, ?, ?, ?, ?)")),
                rows.stream()
                        .flatMap(row -> Stream.<Object>of(
                                row.id(),
                                row.bindingName(),
                                Timestamp.from(row.capturedAt()),
                                row.destination(),
                                row.headers(),
                                row.payload()))
                        .toArray());
    }

    @Override
    public void deleteLock() {
        jdbc.update("DELETE FROM shedlock");
    }

    @Override
    public void kill() {
        database.server().kill();
    }

    @Override
    public void restart() {
        database.server().restart();
    }

    SqlDatabase database() {
        return database;
    }

    /** How many messages have been committed. */
    long sent() {
        return requireNonNull(jdbc.queryForObject("SELECT sum(last) FROM accounts", Long.class));
    }

    /** How many of those have left the outbox. */
    long deleted() {
        return requireNonNull(
                jdbc.queryForObject("SELECT sum(last) - (SELECT count(*) FROM SCS_OUTBOX) FROM accounts", Long.class));
    }

    long count(String condition) {
        return requireNonNull(jdbc.queryForObject("SELECT count(*) FROM SCS_OUTBOX WHERE " + condition, Long.class));
    }
}
