package dev.scsoutbox.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.Objects;
import java.util.stream.Stream;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;
import org.springframework.cloud.stream.binder.kafka.common.BinderHeaderMapper;
import org.springframework.kafka.support.KafkaHeaderMapper;
import org.springframework.messaging.MessageHeaders;
import org.springframework.util.ClassUtils;

/**
 * Saves most calls of the binder's header mapper, which would cost as much as the rest of a send. For headers that are
 * text or bytes, the mapper's choices depend only on the headers' names and classes, their "shape". So the mapper is
 * called once for each shape, and its choices are repeated for later messages.
 */
final class HeaderShapes {

    private static final int REMEMBERED = 16;

    /** A header of the message, which the mapper either drops or writes as it is. */
    private record Slot(String name, Class<?> type, boolean written) {}

    /**
     * {@code types} is the header in which the mapper lists the others' types, if it adds one. A shape is {@code plain}
     * if its headers can be written without the mapper.
     */
    private record Shape(Slot[] slots, @Nullable Header types, boolean plain) {

        boolean fits(MessageHeaders source) {
            if (source.size() != slots.length) {
                return false;
            }
            for (Slot slot : slots) {
                if (!slot.type().isInstance(source.get(slot.name()))) {
                    return false;
                }
            }
            return true;
        }
    }

    private final KafkaHeaderMapper mapper;
    private volatile Shape[] shapes = {};

    HeaderShapes(BinderHeaderMapper mapper) {
        this.mapper = mapper;
    }

    void fromHeaders(MessageHeaders source, Headers target) {
        for (Shape shape : shapes) {
            if (shape.fits(source)) {
                if (shape.plain()) {
                    write(shape, source, target);
                } else {
                    mapper.fromHeaders(source, target);
                }
                return;
            }
        }
        mapper.fromHeaders(source, target);
        if (source.values().stream().allMatch(Objects::nonNull)) {
            shapes = Stream.concat(Stream.of(learn(source, target)), Stream.of(shapes))
                    .limit(REMEMBERED)
                    .toArray(Shape[]::new);
        }
    }

    private static Shape learn(MessageHeaders source, Headers mapped) {
        Slot[] slots = source.entrySet().stream()
                .map(header -> new Slot(
                        header.getKey(), header.getValue().getClass(), mapped.lastHeader(header.getKey()) != null))
                .toArray(Slot[]::new);
        boolean plain = !source.containsKey(BinderHeaderMapper.JSON_TYPES)
                && Stream.of(slots)
                        .allMatch(slot -> slot.type() == String.class
                                || slot.type() == byte[].class
                                // A dropped header must have a simple type. The mapper also drops a value that it fails
                                // to write as JSON, and another value of that class might be written.
                                || (!slot.written() && ClassUtils.isSimpleValueType(slot.type())));
        return new Shape(slots, mapped.lastHeader(BinderHeaderMapper.JSON_TYPES), plain);
    }

    private static void write(Shape shape, MessageHeaders source, Headers target) {
        for (Slot slot : shape.slots()) {
            if (slot.written()) {
                Object value = requireNonNull(source.get(slot.name()));
                target.add(slot.name(), value instanceof byte[] bytes ? bytes : ((String) value).getBytes(UTF_8));
            }
        }
        if (shape.types() != null) {
            target.add(shape.types());
        }
    }
}
