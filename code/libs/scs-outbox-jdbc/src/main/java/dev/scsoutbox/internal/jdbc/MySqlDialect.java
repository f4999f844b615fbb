package dev.scsoutbox.internal.jdbc;

import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import dev.scsoutbox.internal.store.LookAlikes;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.logging.LogFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.InvalidDataAccessResourceUsageException;
import org.springframework.jdbc.core.JdbcOperations;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.util.Assert;

/** MySQL and MariaDB. */
final class MySqlDialect extends Dialect {

    /** The shortest run of positions that is written as a range. A shorter run is cheaper as part of an IN list. */
    private static final int MIN_RANGE = 50;

    private static final int NOT_SUPPORTED = 1235;

    private static final Map<String, String> LOOK_ALIKES = Map.of(
            "tidb",
            "TiDB",
            "vitess",
            "Vitess",
            "oceanbase",
            "OceanBase",
            "singlestore",
            "SingleStore",
            "memsql",
            "SingleStore",
            "polardb-x",
            "PolarDB-X",
            "starrocks",
            "StarRocks",
            "doris",
            "Doris");

    private final boolean mariadb;

    MySqlDialect(boolean mariadb) {
        this.mariadb = mariadb;
    }

    @Override
    boolean returnsInsertedRows() {
        return mariadb;
    }

    @Override
    String platform() {
        return "mysql";
    }

    /**
     * DDL statements commit at once here, so the lock belongs to the session and not to the transaction. If the process
     * is killed, the lock ends with its connection.
     */
    @Override
    void exclusively(JdbcOperations jdbc, Runnable ddl) {
        Integer locked;
        try {
            locked = jdbc.queryForObject("SELECT GET_LOCK('scs-outbox-schema', 3600)", Integer.class);
        } catch (DataAccessException e) {
            throw e.getMostSpecificCause() instanceof SQLException cause && cause.getErrorCode() == NOT_SUPPORTED
                    ? new InvalidDataAccessResourceUsageException(
                            "the server forbids GET_LOCK, as Galera does, so instances can't take turns at it")
                    : e;
        }
        Assert.state(Objects.equals(locked, 1), "Another instance has been changing the schema for an hour");
        try {
            ddl.run();
        } finally {
            jdbc.execute("DO RELEASE_LOCK('scs-outbox-schema')");
        }
    }

    @Override
    void verifyServer(JdbcOperations jdbc) {
        Map<String, String> variables = variables(jdbc);
        LookAlikes.refuse(
                "MySQL",
                jdbc.queryForObject("SELECT VERSION()", String.class) + " " + variables.get("version_comment"),
                LOOK_ALIKES);
        if ("ON".equals(variables.get("log_bin")) && "STATEMENT".equals(variables.get("binlog_format"))) {
            throw new OutboxConfigurationException(
                    "The server's binlog_format is STATEMENT, under which InnoDB refuses the relay's READ COMMITTED writes.",
                    "Set binlog_format to ROW or MIXED.");
        }
        if (!"1".equals(variables.get("innodb_flush_log_at_trx_commit"))) {
            LogFactory.getLog(MySqlDialect.class)
                    .warn(
                            "innodb_flush_log_at_trx_commit is not 1, so a crash of the server can undo a transaction whose messages were published");
        }
    }

    @Override
    boolean serverIsReadOnly(JdbcOperations jdbc) {
        Map<String, String> variables = variables(jdbc);
        return Stream.of("read_only", "innodb_read_only")
                .anyMatch(name -> !"OFF".equals(variables.getOrDefault(name, "OFF")));
    }

    /** With a binary log, a transaction is on disk before InnoDB shows it to others. Without one, it is shown first. */
    @Override
    boolean showsCommitsEarly(JdbcOperations jdbc) {
        return !"ON".equals(variables(jdbc).get("log_bin"));
    }

    /** A table's full name includes its database, so only the server has to be identified. */
    @Override
    Optional<String> identityQuery() {
        return Optional.of("SELECT CONCAT_WS(' ', @@hostname, @@port, @@server_id, @@datadir)");
    }

    @Override
    Optional<String> schemaOf(JdbcOperations jdbc, String table) {
        return Optional.ofNullable(jdbc.queryForObject("SELECT DATABASE()", String.class))
                .map(name -> quote(name, "`"));
    }

    /**
     * Uses SHOW VARIABLES, which unlike {@code SELECT @@name} doesn't fail on a version that lacks one of the
     * variables.
     */
    private static Map<String, String> variables(JdbcOperations jdbc) {
        Map<String, String> variables = new HashMap<>();
        jdbc.query(
                "SHOW VARIABLES WHERE Variable_name IN ('version_comment', 'log_bin', 'binlog_format', 'innodb_flush_log_at_trx_commit', 'read_only', 'innodb_read_only')",
                (RowCallbackHandler) row -> variables.put(row.getString(1), row.getString(2)));
        return variables;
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

    /** Uses the optimizer's estimate, which is current. MySQL caches the information schema's estimate for a day. */
    @Override
    long estimateRows(JdbcOperations jdbc, String table) {
        return jdbc.query("EXPLAIN FORMAT=TRADITIONAL SELECT 1 FROM " + table, (row, number) -> row.getLong("rows"))
                .get(0);
    }

    @Override
    String using(String table, String index) {
        return table + " FORCE INDEX (" + index + ")";
    }

    /** Leaves out the destination. If it is named, MariaDB reads and sorts all of its rows, since its collation isn't the connection's. */
    @Override
    String orderInDestination(String columns) {
        return " ORDER BY " + columns + " ";
    }

    /** Only the multi-table form takes an index hint. */
    @Override
    String deleteFrom(String table) {
        return "DELETE " + table + " FROM " + byPrimaryKey(table);
    }

    /**
     * Deletes through a join, which looks up each id. With an IN list that names most of a small table's rows, the
     * optimizer would scan the table, whatever the hint says.
     */
    @Override
    String deleteListed(String table, List<String> ids) {
        String wanted = String.join(
                " UNION ALL ",
                Collections.nCopies(
                        ids.size(), "SELECT CAST(? AS CHAR(36) CHARACTER SET ascii) COLLATE ascii_bin AS WANTED"));
        return "DELETE %s FROM (%s) listed STRAIGHT_JOIN %s WHERE ID = WANTED"
                .formatted(table, wanted, byPrimaryKey(table));
    }

    /**
     * A write to a range also locks the row after the range, and would wait if that row is uncommitted. So the range
     * for a run of consecutive positions leaves out the run's last position, which goes into an IN list instead.
     */
    @Override
    List<Clause> matching(long[] positions, boolean writing) {
        if (!writing) {
            return super.matching(positions, false);
        }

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
        // Each statement may cost a commit, so the ranges are combined into one condition with the first list.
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
