package dev.scsoutbox.internal.jdbc;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.PreparedStatementSetter;

/** A statement's parameters, with each {@code Instant} set in UTC. */
record Parameters(@Nullable Object... values) implements PreparedStatementSetter {

    @Override
    public void setValues(PreparedStatement statement) throws SQLException {
        for (int i = 0; i < values.length; i++) {
            if (values[i] instanceof Instant time) {
                statement.setTimestamp(i + 1, Timestamp.from(time), SqlRows.utc());
            } else {
                statement.setObject(i + 1, values[i]);
            }
        }
    }
}
