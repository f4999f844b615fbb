package dev.scsoutbox.internal.jdbc;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A column of a bulk insert, and how to get its value from a row.
 *
 * @param value gives a {@code String}, {@code byte[]}, {@code Long} or {@code Instant}, as the type says, or null
 */
public record Column<T>(String name, Type type, Function<T, @Nullable Object> value) {

    /** What a column holds. */
    public enum Type {
        TEXT,
        JSON,
        BYTES,
        NUMBER,
        TIME
    }

    static <T> String names(List<Column<T>> columns) {
        return columns.stream().map(Column::name).collect(Collectors.joining(", "));
    }
}
