package dev.scsoutbox.internal.jdbc;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.internal.config.TrainingRun;
import dev.scsoutbox.internal.threads.OutboxThreads;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/**
 * Tells whether a connection leads to the database that an outbox's relay reads. A transaction that began under another
 * tenant has a connection to another database, where the row would be read by the wrong relay or by none.
 */
final class HomeDatabase {

    private final Database database;

    /** The URLs that are known to lead to this database. A connection tells its URL without asking the server. */
    private final Set<String> urls = ConcurrentHashMap.newKeySet();

    HomeDatabase(Database database) {
        this.database = database;
        // In a transaction, since a router may send anything else to a replica.
        TrainingRun.otherwise(() -> database.inTransaction(() ->
                database.jdbc().execute((ConnectionCallback<Boolean>) connection -> urls.add(urlOf(connection)))));
    }

    /** Whether the connection's URL is known to lead to this database. It doesn't query the server. */
    boolean isKnown(Connection connection) throws SQLException {
        return urls.contains(urlOf(connection));
    }

    boolean isReachedBy(Connection connection) throws SQLException {
        if (isKnown(connection)) {
            return true;
        }
        String query = database.dialect().identityQuery().orElse(null);
        if (query == null) {
            return false;
        }
        String theirs =
                new JdbcTemplate(new SingleConnectionDataSource(connection, true)).queryForObject(query, String.class);
        // Query on a new thread, which has no tenant that could route the query elsewhere.
        String ours = CompletableFuture.supplyAsync(
                        () -> database.call(() -> requireNonNull(database.jdbc().queryForObject(query, String.class))),
                        task -> OutboxThreads.named("home").newThread(task).start())
                .join();
        if (ours.equals(theirs)) {
            urls.add(urlOf(connection));
        }
        return ours.equals(theirs);
    }

    private static String urlOf(Connection connection) throws SQLException {
        return String.valueOf(connection.getMetaData().getURL());
    }
}
