package dev.scsoutbox.internal.jdbc;

import dev.scsoutbox.internal.store.SharedState;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.RowCallbackHandler;

/** The shared state in SQL. */
final class JdbcSharedState implements SharedState {

    private final Database database;
    private final StateTable state;
    private final String outbox;
    private final String configuredName;

    JdbcSharedState(Database database, Tables tables, TableName configured) {
        this.database = database;
        this.state = new StateTable(database, tables);
        this.outbox = tables.messages();
        this.configuredName = configured.toString();
    }

    @Override
    public Optional<String> get(String kind, String name) {
        return database.call(() -> state.get(kind, name));
    }

    @Override
    public void put(String kind, String name, String content) {
        database.runUnlocked(() -> state.put(kind, name, content));
    }

    @Override
    public String putIfAbsent(String kind, String name, String content) {
        return get(kind, name).orElseGet(() -> {
            try {
                database.runUnlocked(() -> state.insert(kind, name, content));
                return content;
            } catch (DuplicateKeyException anotherCameFirst) {
                return get(kind, name).orElseThrow();
            }
        });
    }

    @Override
    public Map<String, Set<String>> pendingBindings() {
        Map<String, Set<String>> found = new HashMap<>();
        database.inTransaction(() -> database.jdbc()
                .query("SELECT DISTINCT BINDING_NAME, DESTINATION FROM " + outbox, (RowCallbackHandler)
                        row -> found.computeIfAbsent(row.getString(1), binding -> new HashSet<>())
                                .add(row.getString(2))));
        return found;
    }

    @Override
    public Optional<String> ownTableName() {
        return Optional.of(configuredName).filter(name -> !name.equalsIgnoreCase(SqlOutbox.DEFAULT_TABLE));
    }
}
