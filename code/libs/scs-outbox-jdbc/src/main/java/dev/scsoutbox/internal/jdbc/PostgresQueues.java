package dev.scsoutbox.internal.jdbc;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.store.Backlog;
import dev.scsoutbox.store.Listing;
import dev.scsoutbox.store.Selection;
import dev.scsoutbox.store.StoredMessage;
import dev.scsoutbox.store.Stretch;
import java.sql.Array;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.springframework.jdbc.core.PreparedStatementCallback;

/**
 * The relay's frequent calls in PostgreSQL. Each takes one round trip, whatever the number of queues, because the
 * planner's settings and the query for the claim are sent together with the statement.
 */
final class PostgresQueues implements Queues {
    /**
     * The least time between two reads of {@code pg_locks}, since a read briefly stops other sessions from taking
     * locks.
     */
    private static final long PROBE_INTERVAL = TimeUnit.MILLISECONDS.toNanos(100);

    /** The number of ids at which a delete is split, so that the server can hash a statement's ids in memory. */
    private static final int MAX_IDS = 20_000;

    private static final String QUEUES = """
            unnest(CAST(? AS varchar[]), CAST(? AS bigint[]), CAST(? AS bigint[]), CAST(? AS bigint[]), CAST(? AS bigint[]), CAST(? AS bigint[]))
                WITH ORDINALITY q(destination, held_in, after, most, content_after, max_content, number)""";

    /**
     * Reads what a {@link Horizon} needs: the era, the highest visible position, and the transactions that are writing
     * to the table. The era changes with a restart, a failover, a TRUNCATE or a new sequence. The position comes from
     * the statement's snapshot, which is taken before the locks are read.
     */
    private static final String PROBE = """
            SELECT concat(extract(epoch FROM pg_postmaster_start_time()), ' ', pg_relation_filenode(t.name), ' ',
                    pg_relation_filenode(pg_get_serial_sequence(CAST(t.name AS text), 'seq'))),
                CASE WHEN t.probes THEN (SELECT max((SELECT SEQ FROM %1$s o WHERE o.DESTINATION = q.destination AND o.PARKED = q.held_in AND o.SEQ > q.after
                    ORDER BY o.DESTINATION DESC, o.PARKED DESC, o.SEQ DESC LIMIT 1)) FROM %2$s) END,
                CASE WHEN t.probes THEN ARRAY(SELECT CASE WHEN pid IS NULL THEN '%3$s' ELSE virtualtransaction END FROM pg_locks
                    WHERE relation = t.name AND mode = 'RowExclusiveLock' AND database = (SELECT oid FROM pg_database WHERE datname = current_database())) END
            FROM (SELECT CAST(? AS regclass) AS name, CAST(? AS boolean) AS probes OFFSET 0) t""";

    private static final String LIST = """
            SELECT m.SEQ, CASE WHEN m.wanted THEN m.ID END, CASE WHEN m.wanted THEN m.BINDING_NAME END, m.CAPTURED_AT,
                CASE WHEN m.wanted THEN m.HEADERS END, CASE WHEN m.wanted THEN m.PAYLOAD END, m.size, CAST(q.number AS integer)
            FROM %2$s,
            LATERAL (SELECT SEQ, ID, BINDING_NAME, CAPTURED_AT, HEADERS, PAYLOAD, %3$s AS size, SEQ > q.content_after AND %3$s <= q.max_content AS wanted
                FROM %1$s o WHERE o.DESTINATION = q.destination AND o.PARKED = q.held_in AND o.SEQ > q.after
                ORDER BY o.DESTINATION, o.PARKED, o.SEQ LIMIT q.most) m""";

    /** IS TRUE makes the planner check the ids as a hashed filter. As a join, each id would cost an index lookup. */
    private static final String DELETE = """
            DELETE FROM %s o USING unnest(CAST(? AS varchar[]), CAST(? AS bigint[]), CAST(? AS bigint[]), CAST(? AS bigint[])) q(destination, held_in, first, last)
            WHERE o.DESTINATION = q.destination AND o.PARKED = q.held_in AND o.SEQ BETWEEN q.first AND q.last
                AND (o.ID IN (SELECT unnest(CAST(? AS varchar[])))) IS TRUE""";

    /**
     * Settings for a delete. An ordinary delete doesn't wait for the disk, which would take a quarter of its time. Only
     * a crash of the server can then undo it.
     */
    private static final String FOR_DELETE =
            ", set_config('synchronous_commit', '%s', true), set_config('work_mem', '16MB', true)";

    private static final String SETTINGS = PostgresDialect.PREPARE
            + ", set_config('enable_hashjoin', 'off', true), set_config('enable_mergejoin', 'off', true), set_config('enable_material', 'off', true)";

    private final Database database;
    private final String table;
    private final String survey;
    private final String list;
    private final String quickDelete;
    private final String durableDelete;
    private volatile Horizon horizon = Horizon.of("");
    private volatile long probedAt = System.nanoTime() - PROBE_INTERVAL;

    PostgresQueues(Database database, Tables tables, StateTable state, SurveyQuery surveyQuery) {
        this.database = database;
        this.table = tables.messages();
        this.survey = SETTINGS + ";" + surveyQuery.sql();
        this.list = String.join(
                ";",
                SETTINGS,
                PROBE.formatted(table, QUEUES, Horizon.PREPARED),
                LIST.formatted(table, QUEUES, SqlRows.SIZE),
                state.claimQuery());
        this.quickDelete = SETTINGS + FOR_DELETE.formatted("off") + ";" + DELETE.formatted(table);
        this.durableDelete = SETTINGS + FOR_DELETE.formatted("on") + ";" + DELETE.formatted(table);
    }

    @Override
    public Backlog survey() {
        return run(survey, List.of(), statement -> SurveyQuery.read(next(statement)));
    }

    @Override
    public Listing list(List<Stretch> stretches) {
        List<Object> queues = List.of(
                stretches.stream().map(Stretch::destination).toArray(String[]::new),
                numbers(stretches, Stretch::heldIn),
                numbers(stretches, Stretch::after),
                numbers(stretches, Stretch::limit),
                numbers(stretches, Stretch::contentAfter),
                numbers(stretches, Stretch::maxContentBytes));
        boolean probes = !stretches.isEmpty() && System.nanoTime() - probedAt >= PROBE_INTERVAL;
        if (probes) {
            probedAt = System.nanoTime();
        }
        // Read the horizon now, since a proof that arrives after this listing has begun doesn't hold for it.
        Horizon before = horizon;
        return run(
                list,
                Stream.of(queues, List.<Object>of(table, probes), queues)
                        .flatMap(List::stream)
                        .toList(),
                statement -> {
                    Horizon proved = probed(before, next(statement));
                    horizon = proved;
                    List<List<Listing.Entry>> listed = entries(stretches, next(statement));
                    ResultSet claim = next(statement);
                    return new Listing(
                            listed, claim.next() ? claim.getString(1) : null, proved.settled(), proved.era());
                });
    }

    @Override
    public void delete(List<Selection> selections, boolean durably) {
        List<Selection> part = new ArrayList<>();
        int ids = 0;
        for (Iterator<Selection> left = selections.iterator(); left.hasNext(); ) {
            Selection selection = left.next();
            part.add(selection);
            ids += selection.ids().size();
            if (ids >= MAX_IDS || !left.hasNext()) {
                run(
                        durably ? durableDelete : quickDelete,
                        List.of(
                                part.stream().map(Selection::destination).toArray(String[]::new),
                                numbers(part, Selection::heldIn),
                                numbers(part, each -> each.positions()[0]),
                                numbers(part, each -> each.positions()[each.positions().length - 1]),
                                part.stream()
                                        .flatMap(each -> each.ids().stream())
                                        .toArray(String[]::new)),
                        PreparedStatement::getMoreResults);
                part.clear();
                ids = 0;
            }
        }
    }

    private static Horizon probed(Horizon before, ResultSet probe) throws SQLException {
        probe.next();
        String era = probe.getString(1);
        Horizon known = era.equals(before.era()) ? before : Horizon.of(era);
        Array writers = probe.getArray(3);
        return writers == null
                ? known
                : known.after(
                        probe.getObject(2) != null ? probe.getLong(2) : Stretch.HEAD,
                        Set.copyOf(List.of((String[]) writers.getArray())));
    }

    private static List<List<Listing.Entry>> entries(List<Stretch> stretches, ResultSet rows) throws SQLException {
        List<List<Listing.Entry>> listed = stretches.stream()
                .<List<Listing.Entry>>map(each -> new ArrayList<>())
                .toList();

        while (rows.next()) {
            int stretch = rows.getInt(8) - 1;
            long position = rows.getLong(1);
            String id = rows.getString(2);
            StoredMessage content = id == null
                    ? null
                    : new StoredMessage(
                            position,
                            id,
                            rows.getString(3),
                            stretches.get(stretch).destination(),
                            rows.getObject(4, OffsetDateTime.class).toInstant(),
                            rows.getString(5),
                            rows.getBytes(6));
            listed.get(stretch).add(new Listing.Entry(position, rows.getLong(7), content));
        }
        return listed;
    }

    /**
     * Runs statements that are sent together. The server treats them as one transaction, which ends with the last of
     * them.
     */
    private <T> T run(String sql, List<Object> parameters, PreparedStatementCallback<T> results) {
        return database.callUnlocked(() ->
                requireNonNull(database.jdbc().execute(sql, (PreparedStatementCallback<T>) statement -> {
                    new Parameters(parameters.toArray()).setValues(statement);
                    statement.execute();
                    return results.doInPreparedStatement(statement);
                })));
    }

    private static ResultSet next(PreparedStatement statement) throws SQLException {
        statement.getMoreResults();
        return statement.getResultSet();
    }

    private static <T> long[] numbers(List<T> items, ToLongFunction<T> number) {
        return items.stream().mapToLong(number).toArray();
    }
}
