package dev.scsoutbox.internal.jdbc;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.internal.errors.ErrorText;
import dev.scsoutbox.internal.store.Chunks;
import dev.scsoutbox.internal.transaction.TransactionTracker;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * Inserts rows in the caller's transaction, skipping those whose key is already in the table. A row consists of its
 * key, which is made of text columns, and a time.
 */
public final class AbsentRows<T> {
    private final JdbcTemplate jdbc;
    private final Dialect dialect;
    private final TransactionTracker transactions;
    private final TableName table;
    private final List<Column<T>> key;
    private final String into;

    AbsentRows(
            JdbcTemplate jdbc,
            Dialect dialect,
            TransactionTracker transactions,
            TableName table,
            String timeColumn,
            List<Column<T>> key) {
        this.jdbc = jdbc;
        this.dialect = dialect;
        this.transactions = transactions;
        this.table = table;
        this.key = key;
        this.into = "INTO " + table + " (" + timeColumn + ", " + Column.names(key) + ") ";
    }

    /**
     * Inserts the rows that are absent. The list must not be empty or repeat a row. If another open transaction has
     * inserted one of the keys, this waits for that transaction to end.
     *
     * @return the rows that were inserted, or empty if a race has left that unknown and the transaction must start
     *     again
     */
    public Optional<List<T>> insert(List<T> rows) {
        transactions.requireUsable(requireNonNull(jdbc.getDataSource()));
        try {
            if (rows.size() == 1) {
                return Optional.of(insertsAll(rows) ? rows : List.of());
            }

            if (dialect.returnsInsertedRows()) {
                Set<List<String>> inserted = new HashSet<>();
                dialect.rowSources(dialect.now(), key, rows)
                        .forEach(source -> inserted.addAll(keys(
                                dialect.insertUnlessPresent(into + source.sql()) + " RETURNING " + Column.names(key),
                                source.parameters())));
                return Optional.of(rows.stream()
                        .filter(row -> inserted.contains(keyOf(row)))
                        .toList());
            }
            Set<List<String>> present = present(rows);
            List<T> absent =
                    rows.stream().filter(row -> !present.contains(keyOf(row))).toList();
            return Optional.of(absent).filter(this::insertsAll);
        } catch (DataAccessException e) {
            throw ErrorText.discreet(e);
        }
    }

    private boolean insertsAll(List<T> rows) {

        try {
            return Dialect.valueLists(dialect.now(), key, rows).stream()
                            .mapToInt(source -> jdbc.update(
                                    dialect.insertUnlessPresent(into + source.sql()),
                                    new Parameters(source.parameters().toArray())))
                            .sum()
                    == rows.size();
        } catch (DuplicateKeyException present) {
            return false;
        }
    }

    private Set<List<String>> present(List<T> rows) {
        String match =
                key.stream().map(column -> column.name() + " = ?").collect(Collectors.joining(" AND ", "(", ")"));
        Set<List<String>> present = new HashSet<>();
        for (List<T> part : Chunks.of(rows, Dialect.MAX_LIST_LENGTH)) {
            present.addAll(keys(
                    "SELECT " + Column.names(key) + " FROM " + table + " WHERE "
                            + String.join(" OR ", Collections.nCopies(part.size(), match)),
                    part.stream().flatMap(row -> keyOf(row).stream()).toList()));
        }
        return present;
    }

    private List<List<String>> keys(String sql, List<? extends @Nullable Object> parameters) {
        return jdbc.query(sql, new Parameters(parameters.toArray()), (row, number) -> {
            List<String> values = new ArrayList<>();
            for (int column = 1; column <= key.size(); column++) {
                values.add(row.getString(column));
            }
            return values;
        });
    }

    private List<String> keyOf(T row) {
        return key.stream()
                .map(column -> String.valueOf(column.value().apply(row)))
                .toList();
    }
}
