package dev.scsoutbox.internal.jdbc;

import dev.scsoutbox.store.Backlog;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Asks all three tables with one statement, since this is the whole cost of an idle poll. */
final class SurveyQuery {

    private final String sql;

    SurveyQuery(Database database, Tables tables) {

        this.sql = """
                SELECT 'pending', DESTINATION FROM (%s) pending
                UNION ALL SELECT 'held', DESTINATION FROM (%s) held
                UNION ALL SELECT KIND, CONTENT FROM %s WHERE KIND IN ('paused', 'relay')""".formatted(
                        database.dialect().destinations(tables.messages()),
                        database.dialect().destinations(tables.holds()),
                        tables.state());
    }

    String sql() {
        return sql;
    }

    static Backlog read(ResultSet row) throws SQLException {
        Map<String, Set<String>> found = new HashMap<>();
        while (row.next()) {
            found.computeIfAbsent(row.getString(1).strip(), kind -> new HashSet<>())
                    .add(row.getString(2));
        }
        return new Backlog(
                found.getOrDefault("pending", Set.of()),
                found.getOrDefault("held", Set.of()),
                found.getOrDefault("paused", Set.of()),
                found.getOrDefault("relay", Set.of()).stream().findAny().orElse(null));
    }
}
