package dev.scsoutbox.internal.store;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.store.NewMessage;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * When a scheduled message is due, and what its sender calls it.
 *
 * @param dueAt in whole milliseconds, which every store keeps exactly
 */
public record Appointment(Instant dueAt, @Nullable String name) {

    private static final Instant LATEST = Instant.parse("9999-01-01T00:00:00Z");

    /**
     * Whether this is a scheduling header. Letter case is ignored, since a mistake in it would otherwise send the
     * message at once.
     */
    public static boolean isHeader(String name) {
        return name.equalsIgnoreCase(OutboxMessage.DELIVER_AT_HEADER)
                || name.equalsIgnoreCase(OutboxMessage.NAME_HEADER);
    }

    /**
     * Removes the scheduling headers, and returns the appointment that they describe. Returns null if there are none,
     * and throws if they are invalid.
     */
    public static @Nullable Appointment takeFrom(Map<String, Object> headers) {
        Object time = null;
        Object name = null;
        for (Map.Entry<String, Object> header : headers.entrySet()) {
            if (header.getKey().equalsIgnoreCase(OutboxMessage.DELIVER_AT_HEADER)) {
                time = header.getValue();
            } else if (header.getKey().equalsIgnoreCase(OutboxMessage.NAME_HEADER)) {
                name = header.getValue();
            }
        }
        if (time == null && name == null) {
            return null;
        }
        headers.keySet().removeIf(Appointment::isHeader);
        return new Appointment(dueAt(time), name != null ? checkName(name) : null);
    }

    public static String checkName(Object name) {
        // The name is stripped, because MySQL ignores trailing spaces when it compares names.
        if (name instanceof String text
                && !text.isBlank()
                && text.strip().length() <= NewMessage.MAX_NAME_LENGTH
                && text.indexOf('\0') < 0) {
            return text.strip();
        }
        throw new IllegalArgumentException("%s must be text of 1 to %d characters."
                .formatted(OutboxMessage.NAME_HEADER, NewMessage.MAX_NAME_LENGTH));
    }

    /** The due time of a message that is sent with this time. It is rounded up, so that the message is never early. */
    public static Instant rounded(Instant time) {
        return time.isBefore(Instant.EPOCH)
                ? Instant.EPOCH
                : time.plusNanos(999_999).truncatedTo(ChronoUnit.MILLIS);
    }

    private static Instant dueAt(@Nullable Object value) {
        Instant time = value instanceof String text ? parse(text) : value instanceof Instant instant ? instant : null;
        if (time == null || time.isAfter(LATEST)) {
            throw new IllegalArgumentException(
                    OutboxMessage.DELIVER_AT_HEADER
                            + " must be an Instant, or ISO-8601 text with an offset, such as 2030-01-31T09:00:00Z, and before the year 9999.");
        }
        return rounded(time);
    }

    private static @Nullable Instant parse(String text) {
        try {
            return ZonedDateTime.parse(text.strip()).toInstant();
        } catch (DateTimeParseException e) {
            return null;
        }
    }

    @Override
    public String toString() {
        return "Appointment at " + dueAt;
    }
}
