package dev.scsoutbox.internal.config;

import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.util.StringUtils;
import org.springframework.util.unit.DataSize;

/**
 * Reads durations and sizes as people type them, with spaces and in any letter case, which Boot's own conversion refuses.
 * Properties are named without {@code scs-outbox.}.
 */
public final class Amounts {

    private Amounts() {}

    /** A bare number is milliseconds, and an empty text means the default. */
    public static Duration duration(String property, @Nullable String text, String byDefault) {
        return parse(
                property,
                StringUtils.hasText(text) ? text : byDefault,
                DurationStyle::detectAndParse,
                "a duration, such as 5s or PT5S");
    }

    public static DataSize size(String property, @Nullable String text, String byDefault) {
        return parse(property, StringUtils.hasText(text) ? text : byDefault, DataSize::parse, "a size, such as 15MB");
    }

    /**
     * Reads a retention time. It refuses values that would delete rows far sooner than the user meant: 30 would be
     * milliseconds and not days, and 1M would be a minute and not a month.
     */
    public static Duration retention(String property, String text) {
        String tidy = tidy(text);
        OutboxConfigurationException.check(
                !tidy.matches("[+-]?\\d+"), property, text, "a duration with its unit, such as 30d");
        OutboxConfigurationException.check(
                !tidy.matches("[+-]?\\d+M"),
                property,
                text,
                "days, such as 30d for a month, or minutes in the form PT30M: m and M would mean minutes");
        Duration retention = parse(property, text, DurationStyle::detectAndParse, "a duration, such as 30d or PT30M");
        OutboxConfigurationException.check(retention.toSeconds() >= 1, property, text, "1s or more, such as 30d");
        return retention;
    }

    /** In the largest unit that gives a whole number. */
    public static String inWords(Duration duration) {
        ChronoUnit unit = Stream.of(ChronoUnit.DAYS, ChronoUnit.HOURS, ChronoUnit.MINUTES, ChronoUnit.SECONDS)
                .filter(each -> duration.truncatedTo(each).equals(duration))
                .findFirst()
                .orElse(ChronoUnit.MILLIS);
        long count = duration.dividedBy(unit.getDuration());
        return count + " " + unit.toString().toLowerCase(Locale.ROOT).replaceFirst("s$", count == 1 ? "" : "s");
    }

    private static <T> T parse(String property, String text, Function<String, T> parser, String expected) {
        try {
            return parser.apply(tidy(text));
        } catch (IllegalArgumentException e) {
            throw OutboxConfigurationException.badValue(property, text, expected);
        }
    }

    private static String tidy(String text) {
        return StringUtils.trimAllWhitespace(text).toUpperCase(Locale.ROOT);
    }
}
