package dev.scsoutbox.internal.codec;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.util.MimeType;

/** The header types that are stored as text, under a tag. The tags are part of the stored format. */
enum HeaderType {
    BYTES("bytes", byte[].class, Base64.getDecoder()::decode),
    LONG("long", Long.class, Long::valueOf),
    SHORT("short", Short.class, Short::valueOf),
    BYTE("byte", Byte.class, Byte::valueOf),
    DOUBLE("double", Double.class, Double::valueOf),
    FLOAT("float", Float.class, Float::valueOf),
    DECIMAL("decimal", BigDecimal.class, BigDecimal::new),
    ID("uuid", UUID.class, UUID::fromString),
    INSTANT("instant", Instant.class, Instant::parse),
    MIME_TYPE("mime", MimeType.class, MimeType::valueOf);

    private static final List<HeaderType> ALL = List.of(values());

    private final String tag;
    private final Class<?> type;

    @SuppressWarnings("ImmutableEnumChecker") // The parsers have no state.
    private final Function<String, Object> parser;

    HeaderType(String tag, Class<?> type, Function<String, Object> parser) {
        this.tag = tag;
        this.type = type;
        this.parser = parser;
    }

    static @Nullable HeaderType of(Object value) {
        return find(candidate -> candidate.type == value.getClass());
    }

    static @Nullable HeaderType tagged(String tag) {
        return find(candidate -> candidate.tag.equals(tag));
    }

    private static @Nullable HeaderType find(Predicate<HeaderType> wanted) {
        for (HeaderType candidate : ALL) {
            if (wanted.test(candidate)) {
                return candidate;
            }
        }
        return null;
    }

    String tag() {
        return tag;
    }

    String format(Object value) {
        return value instanceof byte[] bytes ? Base64.getEncoder().encodeToString(bytes) : value.toString();
    }

    Object parse(String text) {
        return parser.apply(text);
    }
}
