package dev.scsoutbox.internal.jdbc;

import dev.scsoutbox.internal.store.OperationsStore;
import dev.scsoutbox.internal.store.Summary;
import dev.scsoutbox.store.Hold;
import dev.scsoutbox.store.NewMessage;
import dev.scsoutbox.store.StoredMessage;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.JdbcTemplate;

/** Operations in SQL. A message moves between tables inside the database, so even an unreadable one does. */
final class JdbcOperationsStore implements OperationsStore {

    static final String DEAD_SUFFIX = "_DEAD";
    static final String DEAD_COLUMNS =
            "ID, BINDING_NAME, CAPTURED_AT, DESTINATION, HEADERS, PAYLOAD, SEQ, PARKED_AT, REASON, ERROR_CLASS, ATTEMPTS";

    private final SqlDatabases databases;
    private final Database database;
    private final JdbcTemplate jdbc;
    private final Dialect dialect;
    private final MessageTable messages;
    private final HoldTable holds;
    private final StateTable state;
    private final Tables tables;
    private final String outbox;
    private final String dead;

    JdbcOperationsStore(SqlDatabases databases, Tables tables) {
        this.tables = tables;
        this.databases = databases;
        this.database = databases.relay();
        this.jdbc = database.jdbc();
        this.dialect = database.dialect();
        this.messages = new MessageTable(database, tables);
        this.holds = new HoldTable(database, tables);
        this.state = new StateTable(database, tables);
        this.outbox = tables.messages();
        this.dead = tables.dead();
    }

    /** From an aggregate, which has a row in every database. */
    @Override
    public Instant now() {
        return databases
                .query(
                        "SELECT " + dialect.now() + ", COUNT(*) FROM " + dead + " WHERE 1 = 0",
                        (row, number) -> SqlDatabases.time(row, 1))
                .get(0);
    }

    @Override
    public OperationsStore.Queue queue(String destination, int countUpTo) {
        return database.call(() -> new OperationsStore.Queue(
                messages.count(destination, countUpTo),
                messages.oldest(destination).orElse(null),
                holds.count(destination),
                holds.missing(destination).orElse(null)));
    }

    @Override
    public List<Hold> listHolds(@Nullable String destination, String afterId, int limit) {
        return database.call(() -> holds.list(destination, afterId, limit));
    }

    @Override
    public List<Summary> findPending(List<String> ids) {
        return databases.summaries(outbox, ids);
    }

    @Override
    public Optional<OperationsStore.Dead> findDead(String id) {
        return selectDead(new Dialect.Clause("ID = ?", List.of(id))).stream().findFirst();
    }

    @Override
    public List<OperationsStore.Dead> listDead(@Nullable String destination, String afterId, int limit) {
        return selectDead(dialect.page("ID", destination, afterId, limit));
    }

    @Override
    public List<String> deadIds(String destination) {
        return databases.query(
                "SELECT ID FROM " + dead + " WHERE DESTINATION = ? ORDER BY SEQ",
                (row, number) -> row.getString(1),
                destination);
    }

    @Override
    public long countDead(int exactUpTo) {
        return database.call(() -> {
            long counted = dialect.count(jdbc, dead + " ORDER BY ID", exactUpTo + 1);
            return counted <= exactUpTo ? counted : Math.max(counted, dialect.estimateRows(jdbc, dead));
        });
    }

    @Override
    public int retry(String destination, @Nullable String messageId, Instant time) {
        return database.call(() -> holds.makeDue(destination, messageId, time));
    }

    /** Locks the hold before the message, as the relay does. */
    @Override
    public boolean park(String destination, String messageId, String reason, Instant time) {
        return database.call(() -> {
            Optional<Hold> hold = holds.makeDue(destination, messageId, time) > 0
                    ? holds.naming(destination, messageId).stream().max(Comparator.comparing(Hold::attempts))
                    : Optional.empty();
            if (hold.isEmpty() || lock(outbox, List.of(messageId)).isEmpty()) {
                return false;
            }
            jdbc.update(
                    "INSERT INTO %s (%s) SELECT ID, BINDING_NAME, CAPTURED_AT, DESTINATION, HEADERS, PAYLOAD, SEQ, %s, ?, ?, ? FROM %s WHERE ID = ?"
                            .formatted(dead, DEAD_COLUMNS, dialect.now(), outbox),
                    reason,
                    hold.get().errorClass(),
                    hold.get().attempts(),
                    messageId);
            return jdbc.update("DELETE FROM " + outbox + " WHERE ID = ?", messageId) > 0;
        });
    }

    @Override
    public int requeue(List<String> ids) {
        return database.call(() -> {
            Set<String> present = lock(dead, ids);
            String copy = MessageInserter.into(outbox) + "SELECT ID, BINDING_NAME, " + dialect.now()
                    + ", DESTINATION, HEADERS, PAYLOAD FROM " + dead + " WHERE ID = ?";
            // Not as a batch, in which MariaDB's driver can't run an insert from a query.
            for (String id : ids) {
                if (present.contains(id)) {
                    jdbc.update(copy, id);
                    jdbc.update("DELETE FROM " + dead + " WHERE ID = ?", id);
                }
            }
            return present.size();
        });
    }

    @Override
    public boolean deleteDead(String id) {
        return databases.deleteByIds(dead, List.of(id)) > 0;
    }

    @Override
    public int deleteDeadBefore(Instant time, int limit) {
        return databases.deleteByIds(
                dead,
                databases.query(
                        "SELECT ID FROM " + dead + " WHERE PARKED_AT < ? ORDER BY PARKED_AT " + dialect.limit(limit),
                        (row, number) -> row.getString(1),
                        time));
    }

    @Override
    public int append(List<NewMessage> added) {
        if (added.isEmpty()) {
            return 0;
        }
        List<String> ids = added.stream().map(NewMessage::id).toList();
        return database.call(() -> {
            Set<String> taken = lock(outbox, ids);
            taken.addAll(lock(dead, ids));
            List<NewMessage> fresh = added.stream()
                    .filter(message -> !taken.contains(message.id()))
                    .toList();
            MessageInserter.append(database, outbox, fresh);
            return fresh.size();
        });
    }

    @Override
    public boolean setPaused(String destination, boolean paused) {
        try {
            return database.call(() -> state.setPaused(destination, paused));
        } catch (DuplicateKeyException alreadyPaused) {
            return false;
        }
    }

    @Override
    public List<StoredMessage> readAll(boolean asTheCaller) {
        Supplier<List<StoredMessage>> read = () -> (asTheCaller ? new JdbcTemplate(databases.callers()) : jdbc)
                .query(
                        "SELECT " + MessageTable.COLUMNS + ", DESTINATION FROM " + outbox + " ORDER BY SEQ",
                        (row, number) -> MessageTable.toMessage(row, row.getString(7), SqlDatabases.utc()));
        return asTheCaller ? read.get() : database.call(read);
    }

    @Override
    public void eraseAll() {
        Stream.of(outbox, dead, tables.holds(), tables.state())
                .forEach(table -> databases.update("DELETE FROM " + table));
    }

    private Set<String> lock(String table, List<String> ids) {
        return new HashSet<>(jdbc.query(
                "SELECT ID FROM " + table + " WHERE " + SqlDatabases.idIn(ids) + " FOR UPDATE",
                (row, number) -> row.getString(1),
                ids.toArray()));
    }

    private List<OperationsStore.Dead> selectDead(Dialect.Clause which) {
        return databases.query(
                "SELECT " + SqlDatabases.SUMMARY + ", PARKED_AT, REASON, ERROR_CLASS, ATTEMPTS FROM " + dead + " WHERE "
                        + which.sql(),
                (row, number) -> new OperationsStore.Dead(
                        SqlDatabases.summary(row),
                        SqlDatabases.time(row, 7),
                        row.getString(8),
                        row.getString(9),
                        row.getInt(10)),
                which.parameters().toArray());
    }
}
