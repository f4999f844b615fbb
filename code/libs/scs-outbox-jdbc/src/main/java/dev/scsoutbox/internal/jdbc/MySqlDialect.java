package dev.scsoutbox.internal.jdbc;

import dev.scsoutbox.store.Selection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.springframework.jdbc.core.JdbcOperations;
import org.springframework.util.Assert;

/** MySQL and MariaDB. */
final class MySqlDialect extends Dialect {

    /** A shorter range costs more as a statement of its own than as part of a list. */
    private static final int MIN_RANGE = 50;

    @Override
    Optional<String> platform() {
        return Optional.of("mysql");
    }

    /** DDL commits as it goes, so the lock is the session's. It ends with the connection if the process is killed. */
    @Override
    void exclusively(JdbcOperations jdbc, Runnable ddl) {
        Integer locked = jdbc.queryForObject("SELECT GET_LOCK('scs-outbox-schema', 3600)", Integer.class);
        Assert.state(Objects.equals(locked, 1), "Another instance has been changing the schema for an hour");
        try {
            ddl.run();
        } finally {
            jdbc.execute("DO RELEASE_LOCK('scs-outbox-schema')");
        }
    }

    @Override
    String insertUnlessPresent(String into) {
        return "INSERT IGNORE " + into;
    }

    @Override
    String now() {
        return "UTC_TIMESTAMP(6)";
    }

    /** A generated column, since {@code LENGTH} would read every listed payload. */
    @Override
    String size() {
        return "MESSAGE_SIZE";
    }

    @Override
    String limit(int rows) {
        return "LIMIT " + rows;
    }

    /** The optimizer's figure is current, whereas MySQL caches the information schema's for a day. */
    @Override
    long estimateRows(JdbcOperations jdbc, String table) {
        return jdbc.query("EXPLAIN FORMAT=TRADITIONAL SELECT 1 FROM " + table, (row, number) -> row.getLong("rows"))
                .get(0);
    }

    @Override
    String inQueueOrder(String table) {
        return table + " FORCE INDEX (BY_QUEUE)";
    }

    /** A scan would wait for a row that a business transaction hasn't committed. */
    @Override
    String byPosition(String table) {
        return table + " FORCE INDEX (PRIMARY)";
    }

    @Override
    String positionOrder() {
        return "SEQ";
    }

    /** Only the multi-table form takes an index hint. */
    @Override
    String deleteFrom(String table) {
        return "DELETE " + table + " FROM " + byPosition(table);
    }

    /**
     * A write to a range also locks the row after it, which may be uncommitted. So each range stops one short of a run of
     * positions, and the last one goes by itself.
     */
    @Override
    List<Clause> matching(Selection messages, boolean writing) {
        if (!writing) {
            return super.matching(messages, false);
        }
        long[] positions = messages.positions();
        List<Clause> conditions = new ArrayList<>();
        LongStream.Builder single = LongStream.builder();
        int start = 0;
        for (int end = 0; end < positions.length; end++) {
            if (end + 1 == positions.length || positions[end + 1] != positions[end] + 1) {
                if (end - start >= MIN_RANGE) {
                    conditions.add(between(positions[start], positions[end - 1]));
                    start = end;
                }
                Arrays.stream(positions, start, end + 1).forEach(single);
                start = end + 1;
            }
        }
        List<Clause> lists = lists("SEQ", single.build().toArray());
        // Each statement may be a commit, so the ranges share the first list's.
        conditions.add(lists.get(0));
        lists.set(
                0,
                new Clause(
                        conditions.stream().map(Clause::sql).collect(Collectors.joining(" OR ", "(", ")")),
                        conditions.stream()
                                .flatMap(each -> each.parameters().stream())
                                .toList()));
        return lists;
    }
}
