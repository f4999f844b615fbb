package dev.scsoutbox.servers;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import org.springframework.util.StringUtils;

/** A replication slot in PostgreSQL. */
public record Slot(SqlDatabase database, String name) {

    /** Slots are named for the whole server. */
    public static Slot in(SqlDatabase database) {
        return new Slot(database, "slot_" + StringUtils.getFilename(database.url()));
    }

    public boolean isStreaming() {
        return !database.jdbc()
                .queryForList(
                        "SELECT 1 FROM pg_replication_slots JOIN pg_stat_replication ON pid = active_pid WHERE slot_name = ? AND state <> 'startup'",
                        name)
                .isEmpty();
    }

    public void awaitStreaming(boolean streaming) {
        await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(100))
                .until(() -> isStreaming() == streaming);
    }

    /** Waits until its reader has let go of it. */
    public void drop() {
        await().atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofMillis(100))
                .ignoreExceptions()
                .untilAsserted(() -> database.jdbc()
                        .queryForList(
                                "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE slot_name = ?",
                                name));
    }

    /** Creates it as an operator would, confirmed past every row that exists. */
    public void create() {
        database.jdbc().queryForList("SELECT pg_create_logical_replication_slot(?, 'pgoutput')", name);
    }
}
