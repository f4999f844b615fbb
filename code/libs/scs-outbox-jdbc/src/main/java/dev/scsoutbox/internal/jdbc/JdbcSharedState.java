package dev.scsoutbox.internal.jdbc;

import dev.scsoutbox.internal.store.SharedState;
import java.sql.Connection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.util.function.SingletonSupplier;

/** The shared state in SQL. */
final class JdbcSharedState implements SharedState {

    private final Database database;
    private final StateTable state;
    private final String outbox;
    private final String configuredName;
    private final Supplier<String> place;

    JdbcSharedState(Database database, Tables tables, TableName configured) {
        this.database = database;
        this.state = new StateTable(database, tables);
        this.outbox = tables.messages();
        this.place = SingletonSupplier.of(
                () -> database.jdbc().execute((ConnectionCallback<@Nullable String>) Connection::getCatalog) + "/"
                        + tables.messages());
        this.configuredName = configured.toString();
    }

    @Override
    public Optional<String> get(String kind, String name) {
        return database.call(() -> state.get(kind, name));
    }

    @Override
    public List<String> all(String kind) {
        return database.call(() -> state.all(kind));
    }

    @Override
    public void remove(String kind, String name) {
        database.runUnlocked(() -> state.remove(kind, name));
    }

    @Override
    public String place() {
        return place.get();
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
