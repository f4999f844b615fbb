package dev.scsoutbox.inbox;

import dev.scsoutbox.internal.jdbc.SqlDatabases;
import dev.scsoutbox.internal.jdbc.TableName;
import dev.scsoutbox.internal.store.SharedState;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.util.StringUtils;
import org.springframework.util.function.SingletonSupplier;

/** The inbox's table follows the connection into a tenant's schema. This keeps a list of where it has been used, for retention. */
final class InboxTables {

    private static final String KIND = "inbox";

    private final SqlDatabases databases;
    private final TableName table;
    private final SharedState state;
    private final BooleanSupplier hasTenants;
    private final Executor executor;
    private final Supplier<String> home;
    private final Set<String> listed = ConcurrentHashMap.newKeySet();

    InboxTables(
            SqlDatabases databases, TableName table, SharedState state, BooleanSupplier hasTenants, Executor executor) {
        this.databases = databases;
        this.table = table;
        this.state = state;
        this.hasTenants = hasTenants;
        this.executor = executor;
        this.home = SingletonSupplier.of(() -> databases.locate(table).toString());
    }

    /** Lists the table that the caller's transaction has used. That takes another connection, so the caller doesn't wait for it. */
    @SuppressWarnings("FutureReturnValueIgnored") // After a failure the next message tries again.
    void noteUse() {
        if (hasTenants.getAsBoolean()) {
            String used = databases.locateAsTheCaller(table);
            if (listed.add(used)) {
                CompletableFuture.supplyAsync(() -> state.putIfAbsent(KIND, used, used), executor)
                        .whenComplete((stored, failure) -> {
                            if (failure != null) {
                                listed.remove(used);
                            }
                        });
            }
        }
    }

    /** Another service may keep an inbox of another name beside the same outbox. */
    List<String> all() {
        String name = "." + StringUtils.unqualify(table.toString());
        return Stream.concat(Stream.of(home.get()), state.all(KIND).stream().filter(used -> used.endsWith(name)))
                .distinct()
                .toList();
    }

    /** For a table whose schema has been dropped. */
    void forget(String gone) {
        state.remove(KIND, gone);
        listed.remove(gone);
    }
}
