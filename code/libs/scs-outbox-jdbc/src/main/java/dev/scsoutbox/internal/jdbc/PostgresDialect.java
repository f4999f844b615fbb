package dev.scsoutbox.internal.jdbc;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import dev.scsoutbox.internal.store.LookAlikes;
import dev.scsoutbox.store.Selection;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcOperations;

/** PostgreSQL. */
final class PostgresDialect extends Dialect {

    private static final long MAX_BITS_PER_ROW = 1024;
    private static final long MAX_BITS = 1 << 24;

    private static final Map<String, String> LOOK_ALIKES = Map.of(
            "cockroachdb",
            "CockroachDB",
            "-yb-",
            "YugabyteDB",
            "redshift",
            "Redshift",
            "greenplum",
            "Greenplum",
            "cratedb",
            "CrateDB",
            "materialize",
            "Materialize",
            "risingwave",
            "RisingWave");

    /**
     * Settings for the relay's transactions, which force index scans. The table swings between empty and huge, so its
     * statistics are always wrong, and a plan made for an empty table would read or sort a whole backlog for each page.
     * Every statement of the relay has an index that gives its order.
     */
    static final String PREPARE = """
            SELECT set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true),
                set_config('enable_sort', 'off', true), set_config('jit', 'off', true),
                set_config('idle_in_transaction_session_timeout', '5s', true)""";

    @Override
    String platform() {
        return "postgresql";
    }

    @Override
    void prepare(JdbcOperations jdbc) {
        jdbc.execute(PREPARE);
    }

    @Override
    String clock() {
        return "statement_timestamp()";
    }

    @Override
    String insertUnlessPresent(String into) {
        return "INSERT " + into + " ON CONFLICT DO NOTHING";
    }

    @Override
    void verifyPositions(JdbcOperations jdbc, String table) {
        List<String> cached = jdbc.queryForList(
                "SELECT CAST(CAST(seqrelid AS regclass) AS text) FROM pg_sequence WHERE seqcache > 1 AND seqrelid = CAST(pg_get_serial_sequence(?, 'seq') AS regclass)",
                String.class,
                table);
        if (!cached.isEmpty()) {
            String sequence = cached.get(0);
            throw new OutboxConfigurationException(
                    "Each connection caches values of the sequence " + sequence + ", which would reorder messages.",
                    "Run ALTER SEQUENCE " + sequence + " CACHE 1.");
        }
    }

    @Override
    void verifyServer(JdbcOperations jdbc) {
        LookAlikes.refuse(
                "PostgreSQL", String.valueOf(jdbc.queryForObject("SELECT version()", String.class)), LOOK_ALIKES);
    }

    @Override
    boolean serverIsReadOnly(JdbcOperations jdbc) {
        return "on".equals(jdbc.queryForObject("SHOW transaction_read_only", String.class));
    }

    @Override
    boolean showsCommitsEarly(JdbcOperations jdbc) {
        return "off".equals(jdbc.queryForObject("SHOW synchronous_commit", String.class));
    }

    @Override
    void prepareFlush(JdbcOperations jdbc) {
        jdbc.execute(PREPARE + ", set_config('synchronous_commit', 'on', true)");
    }

    /** Identifies the server by its start time, in microseconds, which differs even for a copy of the server. */
    @Override
    Optional<String> identityQuery() {
        return Optional.of("SELECT concat(extract(epoch FROM pg_postmaster_start_time()), ' ', current_database())");
    }

    /** The table may be in any schema of the search path. */
    @Override
    Optional<String> schemaOf(JdbcOperations jdbc, String table) {
        return Optional.ofNullable(jdbc.queryForObject(
                "SELECT CAST(CAST(relnamespace AS regnamespace) AS text) FROM pg_class WHERE oid = CAST(? AS regclass)",
                String.class,
                table));
    }

    @Override
    boolean endsIdleTransactions() {
        return true;
    }

    @Override
    void exclusively(JdbcOperations jdbc, Runnable ddl) {
        jdbc.execute("SELECT pg_advisory_xact_lock(hashtext('scs-outbox-schema'))");
        // While DDL waits for the table's lock, every send queues behind it. So the DDL must give up quickly.
        jdbc.execute("SET LOCAL lock_timeout = '500ms'");
        ddl.run();
    }

    /** Uses the server's count of live rows, which commits keep up to date without an ANALYZE. */
    @Override
    long estimateRows(JdbcOperations jdbc, String table) {
        return requireNonNull(
                jdbc.queryForObject("SELECT pg_stat_get_live_tuples(CAST(? AS regclass))", Long.class, table));
    }

    /** Passes one array for each column, because the server would have to set up a long VALUES list anew each time. */
    @Override
    <T> List<Clause> rowSources(String computed, List<Column<T>> columns, List<T> rows) {
        StringBuilder sql = new StringBuilder("SELECT " + computed);
        List<Object> arrays = new ArrayList<>();
        for (Column<T> column : columns) {
            sql.append(
                    switch (column.type()) {
                        case TEXT -> ", unnest(CAST(? AS varchar[]))";
                        case JSON -> ", CAST(unnest(CAST(? AS varchar[])) AS jsonb)";
                        case BYTES -> ", unnest(CAST(? AS bytea[]))";
                        case NUMBER -> ", unnest(CAST(? AS bigint[]))";
                        case TIME -> ", timestamptz 'epoch' + unnest(CAST(? AS bigint[])) * interval '1 microsecond'";
                    });
            Stream<@Nullable Object> values = rows.stream().map(column.value());
            arrays.add(
                    switch (column.type()) {
                        case TEXT, JSON -> values.toArray(String[]::new);
                        case BYTES -> values.toArray(byte[][]::new);
                        case NUMBER -> values.toArray(Long[]::new);
                        case TIME ->
                            values.mapToLong(time -> micros((Instant) requireNonNull(time)))
                                    .toArray();
                    });
        }
        return List.of(new Clause(sql.toString(), arrays));
    }

    private static long micros(Instant time) {
        return time.getEpochSecond() * 1_000_000 + time.getNano() / 1000;
    }

    /**
     * Jumps through the index from one destination to the next. It goes backwards, because the entries of deleted rows
     * pile up at the front.
     */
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

    /** Scans the range of the positions and filters it by a bitmap, which saves an index lookup for each position. */
    @Override
    List<Clause> matching(long[] positions, boolean writing) {
        long first = positions[0];
        long last = positions[positions.length - 1];
        Clause range = between(first, last);
        if (isContiguous(positions)) {
            return List.of(range);
        }
        if (last - first > Math.min(MAX_BITS, MAX_BITS_PER_ROW * positions.length)) {
            return List.of(new Clause("SEQ = ANY (?)", List.of((Object) positions)));
        }
        BitSet listed = new BitSet();
        Arrays.stream(positions).forEach(position -> listed.set((int) (position - first)));
        return List.of(range.and(
                new Clause("get_bit(?, CAST(SEQ - ? AS integer)) = 1", List.of(listed.toByteArray(), first))));
    }

    /** IS TRUE makes the planner check the ids as a hashed filter. As a join, each id would cost an index lookup. */
    @Override
    List<Clause> identifying(Selection messages) {
        Clause ids = new Clause("(ID IN (SELECT unnest(CAST(? AS varchar[])))) IS TRUE", List.of((Object)
                messages.ids().toArray(String[]::new)));
        return List.of(matching(messages.positions(), true).get(0).and(ids));
    }

    @Override
    boolean returnsInsertedRows() {
        return true;
    }
}
