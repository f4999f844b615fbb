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

/**
 * Keeps a list of the inbox tables that have been used, so that old ids can be deleted from all of them. There can be
 * several, because the table's name resolves to whichever tenant's schema the connection is in.
 */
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

    /**
     * Adds the table that the caller's transaction has used to the list. That needs another connection, so it is done
     * in the background.
     */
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

    /**
     * Returns this inbox's tables. Listed tables of another name are left out, because they belong to another service
     * that shares the outbox.
     */
    List<String> all() {
        String name = "." + StringUtils.unqualify(table.toString());
        return Stream.concat(Stream.of(home.get()), state.all(KIND).stream().filter(used -> used.endsWith(name)))
                .distinct()
                .toList();
    }

    /** Removes a table from the list, after its schema has been dropped. */
    void forget(String gone) {
        state.remove(KIND, gone);
        listed.remove(gone);
    }
}
