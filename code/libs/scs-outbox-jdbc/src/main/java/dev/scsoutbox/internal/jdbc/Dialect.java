package dev.scsoutbox.internal.jdbc;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import dev.scsoutbox.internal.store.Chunks;
import dev.scsoutbox.store.Selection;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.jdbc.DatabaseDriver;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcOperations;
import org.springframework.jdbc.core.JdbcTemplate;

/** Standard SQL, which is H2's. A subclass holds only what differs. */
class Dialect {

    /** A part of a statement, and its parameters. */
    record Clause(String sql, List<?> parameters) {
        Clause and(Clause other) {
            return new Clause(
                    sql + " AND " + other.sql,
                    Stream.concat(parameters.stream(), other.parameters.stream())
                            .toList());
        }
    }

    /** The most values in one SQL list. It is below the length at which MariaDB turns an IN list into a join. */
    static final int MAX_LIST_LENGTH = 500;

    /**
     * The size at which an insert is split. It is well below the usual {@code max_allowed_packet}, since escapes count
     * too.
     */
    private static final long MAX_STATEMENT_BYTES = 1 << 20;

    static Dialect of(DataSource dataSource) {
        String product = new JdbcTemplate(dataSource).execute((ConnectionCallback<String>)
                connection -> connection.getMetaData().getDatabaseProductName());
        return switch (DatabaseDriver.fromProductName(product)) {
            case POSTGRESQL -> new PostgresDialect();
            case MYSQL -> new MySqlDialect(false);
            case MARIADB -> new MySqlDialect(true);
            case H2 -> new Dialect();
            case HSQLDB -> new HsqlDialect();
            default ->
                throw new OutboxConfigurationException(
                        "The database is %s, on which the outbox isn't known to keep its guarantees. It would need an identity column that ascends across all sessions, and reads that never wait for an open transaction."
                                .formatted(product),
                        "Keep the outbox in PostgreSQL, MariaDB, MySQL or MongoDB. Or define an OutboxMessageRepository that passes StoreContract.");
        };
    }

    /** The suffix in the names of this dialect's DDL files. */
    String platform() {
        return "h2";
    }

    /** Adapts SQL from a DDL file to this database product. */
    String adapt(String ddl) {
        return ddl;
    }

    /** Runs at the start of each of the relay's transactions. */
    void prepare(JdbcOperations jdbc) {}

    /** Whether {@link #prepare} has the server end a transaction whose client has gone quiet. */
    boolean endsIdleTransactions() {
        return false;
    }

    /** Runs DDL, inside a transaction, while no other instance is running DDL. */
    void exclusively(JdbcOperations jdbc, Runnable ddl) {
        synchronized (Dialect.class) {
            ddl.run();
        }
    }

    String now() {
        return "CURRENT_TIMESTAMP";
    }

    /** The time of the statement, where {@link #now} is that of its transaction's start. */
    String clock() {
        return now();
    }

    /** The clause at the end of a query that locks the rows, and skips those that another transaction has locked. */
    String skipLocked() {
        return " FOR UPDATE SKIP LOCKED";
    }

    /** Returns the table's name with a hint to use this index, where the product needs one. */
    String using(String table, String index) {
        return table;
    }

    /**
     * An insert that skips rows with a duplicate key. A dialect overrides this if a duplicate would abort the
     * transaction, or make the driver log the key.
     */
    String insertUnlessPresent(String into) {
        return "INSERT " + into;
    }

    /** Whether an insert can have a {@code RETURNING} clause. */
    boolean returnsInsertedRows() {
        return false;
    }

    /** Throws if the table could give out positions in another order than that of the inserts. */
    void verifyPositions(JdbcOperations jdbc, String table) {}

    /** Throws if the server, or one of its settings, would break a guarantee. */
    void verifyServer(JdbcOperations jdbc) {}

    /** Whether the database accepts writes, which a read replica does not. */
    final boolean isWritable(JdbcOperations jdbc) {
        return Boolean.FALSE.equals(jdbc.execute((ConnectionCallback<Boolean>) Connection::isReadOnly))
                && !serverIsReadOnly(jdbc);
    }

    boolean serverIsReadOnly(JdbcOperations jdbc) {
        return false;
    }

    /** Whether other connections can see a commit before it is on disk, so that a crash could still undo it. */
    boolean showsCommitsEarly(JdbcOperations jdbc) {
        return false;
    }

    /** Runs before a write whose commit must wait for the disk. */
    void prepareFlush(JdbcOperations jdbc) {
        prepare(jdbc);
    }

    /**
     * A query that identifies the database. Two connections get the same answer only if a table's full name means the
     * same table on both.
     */
    Optional<String> identityQuery() {
        return Optional.empty();
    }

    /** The schema in which the connection finds a table, as it must be written in SQL. */
    Optional<String> schemaOf(JdbcOperations jdbc, String table) {
        return Optional.ofNullable(jdbc.execute((ConnectionCallback<@Nullable String>) Connection::getSchema))
                .map(name -> quote(name, "\""));
    }

    static String quote(String name, String quote) {
        return quote + name.replace(quote, quote + quote) + quote;
    }

    String size() {
        return SqlRows.SIZE;
    }

    String limit(int rows) {
        return "FETCH FIRST " + rows + " ROWS ONLY";
    }

    /** A query for the distinct values of the first column of a table's index. */
    String destinations(String table) {
        return "SELECT DISTINCT DESTINATION FROM " + table;
    }

    /**
     * Counts rows exactly, up to a limit. {@code rows} is the SQL after FROM, and ends in an ORDER BY that an index
     * serves.
     */
    long count(JdbcOperations jdbc, String rows, int limit, Object... parameters) {
        return requireNonNull(jdbc.queryForObject(
                "SELECT COUNT(*) FROM (SELECT SEQ FROM " + rows + " " + limit(limit) + ") counted",
                Long.class,
                parameters));
    }

    long estimateRows(JdbcOperations jdbc, String table) {
        return requireNonNull(jdbc.queryForObject("SELECT COUNT(*) FROM " + table, Long.class));
    }

    /**
     * Returns the SQL that follows an insert's column list, one clause for each statement. Each inserts many rows
     * without relying on a driver's batch setting. Each row begins with the {@code computed} expressions, and the rows
     * are inserted in their order.
     */
    <T> List<Clause> rowSources(String computed, List<Column<T>> columns, List<T> rows) {
        return valueLists(computed, columns, rows);
    }

    /** The form of {@link #rowSources} that every product has. */
    static <T> List<Clause> valueLists(String computed, List<Column<T>> columns, List<T> rows) {
        List<Clause> sources = new ArrayList<>();
        String placeholders = "(" + computed + ", ?".repeat(columns.size()) + ")";
        List<@Nullable Object> values = new ArrayList<>();
        long bytes = 0;
        for (Iterator<T> left = rows.iterator(); left.hasNext(); ) {
            T row = left.next();
            for (Column<T> column : columns) {
                Object value = column.value().apply(row);
                values.add(value);
                bytes += value instanceof byte[] binary
                        ? binary.length
                        : String.valueOf(value).length();
            }
            int count = values.size() / columns.size();
            if (count == MAX_LIST_LENGTH || bytes > MAX_STATEMENT_BYTES || !left.hasNext()) {
                sources.add(
                        new Clause("VALUES " + String.join(", ", Collections.nCopies(count, placeholders)), values));
                values = new ArrayList<>();
                bytes = 0;
            }
        }
        return sources;
    }

    /** The table's name with the index hint for reading one queue in order. */
    final String inQueueOrder(String table) {
        return using(table, "BY_QUEUE");
    }

    /**
     * The table's name with a hint to use the primary key, for statements on listed rows. A scan could wait for a row
     * that a business transaction hasn't committed.
     */
    final String byPrimaryKey(String table) {
        return using(table, "PRIMARY");
    }

    /**
     * The ORDER BY clause for the rows of one destination, from an index that begins with the destination. H2 uses an index for the order only if
     * the clause names all its leading columns.
     */
    String orderInDestination(String columns) {
        return " ORDER BY DESTINATION" + (columns.endsWith(" DESC") ? " DESC, " : ", ") + columns + " ";
    }

    String deleteFrom(String table) {
        return "DELETE FROM " + table;
    }

    /**
     * A statement that deletes the rows with these ids, of which there must be at least one, and locks no other row. It
     * ends in a WHERE condition, so the caller can append more conditions.
     */
    String deleteListed(String table, List<String> ids) {
        return deleteFrom(table) + " WHERE " + SqlRows.idIn(ids);
    }

    /**
     * Conditions that together match exactly these positions. Unless {@code writing} is set, they are in position
     * order.
     */
    List<Clause> matching(long[] positions, boolean writing) {
        return isContiguous(positions)
                ? List.of(between(positions[0], positions[positions.length - 1]))
                : lists("SEQ", positions);
    }

    /** Conditions for a write, which match a row only if it has one of the positions and one of the ids. */
    List<Clause> identifying(Selection messages) {
        List<Clause> conditions = new ArrayList<>();
        for (int start = 0; start < messages.ids().size(); start += MAX_LIST_LENGTH) {
            int end = Math.min(messages.ids().size(), start + MAX_LIST_LENGTH);
            List<String> ids = messages.ids().subList(start, end);
            for (Clause positions : matching(Arrays.copyOfRange(messages.positions(), start, end), true)) {
                conditions.add(positions.and(new Clause(SqlRows.idIn(ids), ids)));
            }
        }
        return conditions;
    }

    /** Whether these ascending positions have no gaps. */
    static boolean isContiguous(long[] positions) {
        return positions[positions.length - 1] - positions[0] == positions.length - 1;
    }

    /** A condition, order and limit for a part of a list that is ordered by id. */
    Clause page(String idColumn, @Nullable String destination, String afterId, int limit) {
        String sql = idColumn + " > ? ORDER BY " + idColumn + " " + limit(limit);
        return destination == null
                ? new Clause(sql, List.of(afterId))
                : new Clause("DESTINATION = ? AND " + sql, List.of(destination, afterId));
    }

    static Clause between(long first, long last) {
        return new Clause("SEQ BETWEEN ? AND ?", List.of(first, last));
    }

    static List<Clause> lists(String column, long[] values) {
        return Chunks.of(Arrays.stream(values).boxed().toList(), MAX_LIST_LENGTH).stream()
                .map(part -> new Clause(column + " IN (" + "?, ".repeat(part.size() - 1) + "?)", part))
                .collect(Collectors.toCollection(ArrayList::new));
    }
}
