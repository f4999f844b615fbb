package dev.scsoutbox.internal.jdbc;

import dev.scsoutbox.store.ClaimLostException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/** The statements on the small table that instances share. The caller supplies the transaction. */
final class StateTable {

    static final String SUFFIX = "_STATE";
    static final String COLUMNS = "KIND, NAME, CONTENT";

    private static final String CLAIM = " WHERE KIND = 'relay' AND NAME = 'claim'";

    private final JdbcTemplate jdbc;
    private final String table;

    StateTable(Database database, Tables tables) {
        this.jdbc = database.jdbc();
        this.table = tables.state();
    }

    /** Returns the name in the claim, as a list of at most one element. */
    List<String> claimants() {
        return jdbc.query(claimQuery(), (row, number) -> row.getString(1));
    }

    String claimQuery() {
        return "SELECT CONTENT FROM " + table + CLAIM;
    }

    void claim(String relay) {
        put("relay", "claim", relay);
    }

    /**
     * Keeps the claim from changing until the transaction ends, and throws if another relay has it. Null skips both.
     */
    void lockClaim(@Nullable String relay) {
        if (relay != null
                && !jdbc.queryForList("SELECT CONTENT FROM " + table + CLAIM + " FOR UPDATE", String.class)
                        .contains(relay)) {
            throw new ClaimLostException();
        }
    }

    /** Changes a row, so that the commit writes the server's log to disk, with every commit before it. */
    void flush() {
        put("flush", "flush", UUID.randomUUID().toString());
    }

    Optional<String> get(String kind, String name) {
        return jdbc
                .query(
                        "SELECT CONTENT FROM " + table + " WHERE KIND = ? AND NAME = ?",
                        (row, number) -> row.getString(1),
                        kind,
                        name)
                .stream()
                .findAny();
    }

    List<String> all(String kind) {
        return jdbc.query("SELECT CONTENT FROM " + table + " WHERE KIND = ?", (row, number) -> row.getString(1), kind);
    }

    void remove(String kind, String name) {
        jdbc.update("DELETE FROM " + table + " WHERE KIND = ? AND NAME = ?", kind, name);
    }

    void put(String kind, String name, String content) {
        if (jdbc.update("UPDATE " + table + " SET CONTENT = ? WHERE KIND = ? AND NAME = ?", content, kind, name) == 0) {
            insert(kind, name, content);
        }
    }

    void insert(String kind, String name, String content) {
        jdbc.update("INSERT INTO " + table + " (" + COLUMNS + ") VALUES (?, ?, ?)", kind, name, content);
    }
}
