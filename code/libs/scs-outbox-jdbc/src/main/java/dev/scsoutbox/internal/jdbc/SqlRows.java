package dev.scsoutbox.internal.jdbc;

import static java.util.Objects.requireNonNullElse;

import dev.scsoutbox.internal.store.Summary;
import dev.scsoutbox.store.NewMessage;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/** The parts of statements and results that the library's tables have in common. */
public final class SqlRows {

    /** The bytes of a row's headers and payload, as an expression. */
    public static final String SIZE = "OCTET_LENGTH(HEADERS) + OCTET_LENGTH(PAYLOAD)";

    /** The columns of a {@link Summary}, except for {@code heldIn}, which only the outbox table has. */
    public static final String SUMMARY = "ID, BINDING_NAME, DESTINATION, CAPTURED_AT, HEADERS, " + SIZE;

    private SqlRows() {}

    public static Instant time(ResultSet row, int column) throws SQLException {
        return row.getTimestamp(column, utc()).toInstant();
    }

    /** An {@code ID IN (...)} condition with a placeholder for each id. The list must not be empty. */
    public static String idIn(List<String> ids) {
        return "ID IN (" + "?, ".repeat(ids.size() - 1) + "?)";
    }

    /** Reads {@link #SUMMARY}. */
    public static Summary summary(ResultSet row, long heldIn) throws SQLException {
        return new Summary(
                row.getString(1),
                requireNonNullElse(row.getString(2), ""),
                row.getString(3),
                time(row, 4),
                row.getString(5),
                row.getLong(6),
                heldIn);
    }

    /** For columns that have no time zone, which hold UTC. */
    static Calendar utc() {
        return Calendar.getInstance(TimeZone.getTimeZone(ZoneOffset.UTC), Locale.ROOT);
    }

    static @Nullable Instant optionalTime(ResultSet row, int column) throws SQLException {
        Timestamp time = row.getTimestamp(column, utc());
        return time != null ? time.toInstant() : null;
    }

    /** Reads ID, BINDING_NAME, DESTINATION, HEADERS and PAYLOAD. */
    public static NewMessage message(ResultSet row) throws SQLException {
        return new NewMessage(row.getString(1), row.getString(2), row.getString(3), row.getString(4), row.getBytes(5));
    }
}
