package dev.scsoutbox.internal.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.Resource;

/**
 * A part of a shipped DDL file, which runs only if a table or a column is missing. In the file it begins with the
 * comment {@code -- If missing: TABLE} or {@code -- If missing: TABLE.COLUMN}. A step creates that table or column
 * last, so a step that was cut short runs again.
 */
record SchemaStep(String table, @Nullable String column, String sql) {

    private static final String HEADER = "-- If missing: ";

    /** Reads a file, putting the configured name wherever the default one begins a table's name. */
    static List<SchemaStep> read(Resource file, String defaultName, TableName configured) {
        UnaryOperator<String> rename =
                text -> text.replaceAll("\\b" + defaultName, Matcher.quoteReplacement(configured.toString()));
        try {
            return Arrays.stream(file.getContentAsString(UTF_8).split(HEADER))
                    .skip(1)
                    .map(section -> {
                        String[] parts = section.split("\\R", 2);
                        String[] target = parts[0].strip().split("\\.", 2);
                        String column = target.length > 1 ? target[1] : null;
                        return new SchemaStep(rename.apply(target[0]), column, rename.apply(parts[1].strip()));
                    })
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
