package dev.scsoutbox.internal.actuator;

import dev.scsoutbox.operations.OperationException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.core.convert.support.DefaultConversionService;
import org.springframework.util.StringUtils;

/** Turns a request's text into arguments. */
final class Parse {

    private Parse() {}

    static String required(String name, @Nullable String value) {
        if (value == null) {
            throw OperationException.badArgument(name, "given");
        }
        return value;
    }

    static boolean isById(@Nullable String id, @Nullable String destination) {
        if ((id == null) == (destination == null)) {
            throw OperationException.badArgument("id", "given, or else destination, but not both");
        }
        return id != null;
    }

    static int number(String name, @Nullable String value, int byDefault) {
        return value == null ? byDefault : convert(name, value, Integer::valueOf, "a number");
    }

    static boolean flag(String name, @Nullable String value, boolean byDefault) {
        return !StringUtils.hasText(value)
                ? byDefault
                : convert(
                        name,
                        value,
                        text -> Boolean.TRUE.equals(
                                DefaultConversionService.getSharedInstance().convert(text, Boolean.class)),
                        "true or false");
    }

    static Instant time(String name, @Nullable String value) {
        return convert(
                name,
                required(name, value),
                text -> OffsetDateTime.parse(text).toInstant(),
                "a time with an offset, such as 2030-01-31T09:00:00Z; one without is ambiguous");
    }

    private static <T> T convert(String name, String value, Function<String, T> parser, String expected) {
        try {
            return parser.apply(value.strip());
        } catch (RuntimeException e) {
            throw OperationException.badArgument(name, expected);
        }
    }
}
