package dev.scsoutbox.tests;

import dev.scsoutbox.servers.SqlDatabase;
import dev.scsoutbox.servers.SqlServer;
import dev.scsoutbox.servers.Technology;
import dev.scsoutbox.tests.Store.OriginalRow;
import java.sql.Timestamp;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowCallbackHandler;

record SqlStore(SqlDatabase database) implements Store {

    static SqlStore on(SqlServer server) {
        return new SqlStore(server.newDatabase());
    }

    JdbcTemplate jdbc() {
        return database.jdbc();
    }

    @Override
    public void configure(App.Builder app) {
        app.using(Technology.SQL).with(database.properties()).with("spring.datasource.hikari.minimum-idle=1");
    }

    @Override
    public long pending() {
        return jdbc().queryForObject("SELECT count(*) FROM SCS_OUTBOX", Long.class);
    }

    @Override
    public long holds() {
        return jdbc().queryForObject("SELECT count(*) FROM SCS_OUTBOX_HOLD", Long.class);
    }

    @Override
    public List<String> ids() {
        return jdbc().queryForList("SELECT ID FROM SCS_OUTBOX ORDER BY SEQ", String.class);
    }

    @Override
    public String headers(String id) {
        return jdbc().queryForObject("SELECT HEADERS FROM SCS_OUTBOX WHERE ID = ?", String.class, id);
    }

    @Override
    public void setHeaders(String id, String headers) {
        jdbc().update("UPDATE SCS_OUTBOX SET HEADERS = ? WHERE ID = ?", headers, id);
    }

    @Override
    public void delete(String id) {
        jdbc().update("DELETE FROM SCS_OUTBOX WHERE ID = ?", id);
    }

    @Override
    public void deleteHolds() {
        jdbc().update("DELETE FROM SCS_OUTBOX_HOLD");
    }

    @Override
    public void deleteLock() {
        jdbc().update("DELETE FROM shedlock");
    }

    @Override
    public void createAsOriginal() {
        boolean postgres = database.server() == SqlServer.POSTGRESQL;
        jdbc().execute("""
                CREATE TABLE SCS_OUTBOX (ID varchar(36) NOT NULL, BINDING_NAME varchar(256) NOT NULL,
                    CAPTURED_AT timestamp NOT NULL, DESTINATION varchar(256) NOT NULL, HEADERS text NOT NULL,
                    PAYLOAD %s NOT NULL, CONSTRAINT PK_OUTBOX PRIMARY KEY (ID))""".formatted(postgres ? "bytea" : "blob"));
        jdbc().execute("""
                CREATE TABLE shedlock (name varchar(64) NOT NULL PRIMARY KEY, lock_until timestamp(3) NOT NULL,
                    locked_at timestamp(3) NOT NULL, locked_by varchar(255) NOT NULL)""");
    }

    @Override
    public void insertAsOriginal(OriginalRow row) {
        jdbc().update(
                        "INSERT INTO SCS_OUTBOX (ID, BINDING_NAME, CAPTURED_AT, DESTINATION, HEADERS, PAYLOAD) VALUES (?, ?, ?, ?, ?, ?)",
                        row.id(),
                        row.binding(),
                        Timestamp.from(row.capturedAt()),
                        row.destination(),
                        row.headers(),
                        row.payload());
    }

    @Override
    public void setPayload(String id, byte[] payload) {
        jdbc().update("UPDATE SCS_OUTBOX SET PAYLOAD = ? WHERE ID = ?", payload, id);
    }

    @Override
    public Map<String, Map<String, Object>> archive() {
        Map<String, Map<String, Object>> rows = new HashMap<>();
        jdbc().query("SELECT * FROM SCS_OUTBOX_ARCHIVE", (RowCallbackHandler) row -> {
            Map<String, Object> fields = new HashMap<>();
            for (String column : List.of(
                    "BINDING_NAME", "DESTINATION", "CONTENT_TYPE", "HEADERS", "SERIALIZATION", "JSON_PAYLOAD")) {
                fields.put(column.replace("_", "").toLowerCase(Locale.ROOT), row.getString(column));
            }
            fields.put("payload", row.getBytes("PAYLOAD"));
            fields.put("position", row.getLong("SEQ"));
            rows.put(row.getString("ID"), fields);
        });
        return rows;
    }

    @Override
    public void createArchiveAsOriginal() {
        boolean postgres = database.server() == SqlServer.POSTGRESQL;
        jdbc().execute("""
        CREATE TABLE SCS_OUTBOX_ARCHIVE (ID varchar(36) NOT NULL PRIMARY KEY, ARCHIVED_AT timestamp NOT NULL,
        CAPTURED_AT timestamp NOT NULL, DESTINATION varchar(256) NOT NULL, CONTENT_TYPE varchar(256) NOT NULL,
        HEADERS text NOT NULL, PAYLOAD %s NOT NULL, SERIALIZATION varchar(256) NOT NULL, JSON_PAYLOAD %s)""".formatted(postgres ? "bytea" : "blob", postgres ? "jsonb" : "text"));
        jdbc().update(
                        "INSERT INTO SCS_OUTBOX_ARCHIVE VALUES ('old', CURRENT_TIMESTAMP, CURRENT_TIMESTAMP, 'd', 'text/plain', '{}', ?, 'none', NULL)",
                        new byte[] {1});
    }

    @Override
    public void breakArchive() {
        jdbc().execute("DROP TABLE SCS_OUTBOX_ARCHIVE");
    }

    @Override
    public void whileMovesFail(String id, String table, Runnable work) {
        String idType = database.server().name().startsWith("M")
                ? "varchar(36) CHARACTER SET ascii COLLATE ascii_bin"
                : "varchar(36)";
        jdbc().execute("CREATE TABLE pin (ID " + idType + ", FOREIGN KEY (ID) REFERENCES " + table + " (ID))");
        jdbc().update("INSERT INTO pin VALUES (?)", id);
        work.run();
        jdbc().execute("DROP TABLE pin");
    }
}
