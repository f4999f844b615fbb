package dev.scsoutbox.internal.jdbc;

import static dev.scsoutbox.internal.errors.OutboxConfigurationException.check;

import dev.scsoutbox.internal.config.TrainingRun;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcOperations;
import org.springframework.util.StringUtils;

/** A table's name from the settings, checked so that it can go into SQL as it is. */
public final class TableName {

    private static final String IDENTIFIER = "[A-Za-z_][A-Za-z0-9_]";

    private final String qualified;

    private TableName(String qualified) {
        this.qualified = qualified;
    }

    /** Takes the values of {@code scs-outbox.<prefix>.schema} and {@code .table-name}. */
    public static TableName of(String prefix, @Nullable String schema, String table) {
        // PostgreSQL cuts names at 63 characters, and the table's name must leave room for a suffix.
        check(table.strip().matches(IDENTIFIER + "{0,55}"), prefix + ".table-name", table, plain(56));
        if (!StringUtils.hasText(schema)) {
            return new TableName(table.strip());
        }
        check(schema.strip().matches(IDENTIFIER + "{0,62}"), prefix + ".schema", schema, plain(63));
        return new TableName(schema.strip() + "." + table.strip());
    }

    private static String plain(int length) {
        return "a plain identifier: up to " + length + " letters, digits and underscores, with no quotes or dots";
    }

    /** The name of a table beside this one. */
    TableName with(String suffix) {
        return new TableName(qualified + suffix);
    }

    /** The name with the schema in which the table is found now. */
    TableName locatedIn(Dialect dialect, JdbcOperations jdbc) {
        return qualified.contains(".") || TrainingRun.isActive()
                ? this
                : dialect.schemaOf(jdbc, qualified)
                        .map(schema -> new TableName(schema + "." + qualified))
                        .orElse(this);
    }

    @Override
    public String toString() {
        return qualified;
    }
}
