package dev.scsoutbox.jdbc;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.store.Selection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.Condition;
import org.springframework.jdbc.core.JdbcOperations;

/** PostgreSQL. */
final class PostgresDialect extends Dialect {

    @Override
    Optional<String> platform() {
        return Optional.of("postgresql");
    }

    /**
     * The table swings between empty and huge, so its statistics are always wrong, and a plan made for an empty table
     * would read or sort a whole backlog for each page. Every statement of the relay has an index that gives its order.
     */
    @Override
    void prepare(JdbcOperations jdbc) {
        jdbc.execute("""
                SELECT set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true),
                    set_config('enable_sort', 'off', true), set_config('jit', 'off', true),
                    set_config('idle_in_transaction_session_timeout', '5s', true)""");
    }

    @Override
    boolean endsIdleTransactions() {
        return true;
    }

    @Override
    void exclusively(JdbcOperations jdbc, Runnable ddl) {
        jdbc.execute("SELECT pg_advisory_xact_lock(hashtext('scs-outbox-schema'))");
        ddl.run();
    }

    /** A running count that commits keep up, with no ANALYZE. */
    @Override
    long estimateRows(JdbcOperations jdbc, String table) {
        return requireNonNull(
                jdbc.queryForObject("SELECT pg_stat_get_live_tuples(CAST(? AS regclass))", Long.class, table));
    }

    @Override
    String jsonParameter() {
        return "CAST(? AS jsonb)";
    }

    /** Skips from one value to the next, backwards, because the deleted entries are at the front. */
    @Override
    String destinations(String table) {
        return """
                WITH RECURSIVE found AS (
                    (SELECT DESTINATION FROM %1$s ORDER BY DESTINATION DESC LIMIT 1)
                    UNION ALL
                    SELECT (SELECT DESTINATION FROM %1$s WHERE DESTINATION < found.DESTINATION
                        ORDER BY DESTINATION DESC LIMIT 1)
                    FROM found WHERE found.DESTINATION IS NOT NULL)
                SELECT DESTINATION FROM found WHERE DESTINATION IS NOT NULL""".formatted(table);
    }

    @Override
    List<Condition> matching(Selection messages, boolean writing) {
        return List.of(
                messages.isContiguous()
                        ? between(messages.first(), messages.last())
                        : new Condition("SEQ = ANY (?)", List.of((Object) messages.positions())));
    }
}
