package dev.scsoutbox.internal.jdbc;

import dev.scsoutbox.store.ClaimLostException;
import java.util.List;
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

    /** At most one. */
    List<String> claimants() {
        return jdbc.query("SELECT CONTENT FROM " + table + CLAIM, (row, number) -> row.getString(1));
    }

    void claim(String relay) {
        List<String> current = claimants();
        if (current.isEmpty()) {
            jdbc.update("INSERT INTO " + table + " (" + COLUMNS + ") VALUES ('relay', 'claim', ?)", relay);
        } else if (!current.contains(relay)) {
            jdbc.update("UPDATE " + table + " SET CONTENT = ?" + CLAIM, relay);
        }
    }

    /** Keeps the claim from changing until the transaction ends. */
    void lockClaim(@Nullable String relay) {
        if (relay != null
                && !jdbc.queryForList("SELECT CONTENT FROM " + table + CLAIM + " FOR UPDATE", String.class)
                        .contains(relay)) {
            throw new ClaimLostException();
        }
    }

    /** Changes a row, so that the commit writes the server's log to disk, with every commit before it. */
    void flush() {
        String token = UUID.randomUUID().toString();
        if (jdbc.update("UPDATE " + table + " SET CONTENT = ? WHERE KIND = 'flush' AND NAME = 'flush'", token) == 0) {
            jdbc.update("INSERT INTO " + table + " (" + COLUMNS + ") VALUES ('flush', 'flush', ?)", token);
        }
    }

    boolean setPaused(String destination, boolean paused) {
        if (!paused) {
            return jdbc.update("DELETE FROM " + table + " WHERE KIND = 'paused' AND NAME = ?", destination) > 0;
        }
        return jdbc.update(
                        "INSERT INTO " + table + " (" + COLUMNS + ") VALUES ('paused', ?, ?)", destination, destination)
                > 0;
    }
}
