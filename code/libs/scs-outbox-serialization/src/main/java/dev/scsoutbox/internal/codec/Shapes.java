package dev.scsoutbox.internal.codec;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.util.PatternMatchUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Tells whether an object lost some of its data when it was read. Under any engine, an older version of a class
 * silently drops the fields that it doesn't know. So a row notes its object's "shape": a hash for each field that the
 * object had.
 */
final class Shapes {

    /**
     * Packages whose fields are left out of a shape, because they are internal and change with the library's version.
     */
    private static final String[] LIBRARIES = {
        "java.*", "javax.*", "jdk.*", "sun.*", "org.apache.avro.*", "com.google.protobuf.*"
    };

    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            List<Field> fields = new ArrayList<>();
            ReflectionUtils.doWithFields(
                    type,
                    fields::add,
                    field -> !Modifier.isStatic(field.getModifiers())
                            && !Modifier.isTransient(field.getModifiers())
                            && !field.isSynthetic()
                            && !PatternMatchUtils.simpleMatch(
                                    LIBRARIES, field.getDeclaringClass().getName())
                            && field.trySetAccessible());
            return fields;
        }
    };

    private Shapes() {}

    /** A hash for each field and each enum constant that the object reaches. */
    static Set<Long> of(Object root) {
        Set<Long> shape = new TreeSet<>();
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<Object> left = new ArrayDeque<>(List.of(root));
        Consumer<@Nullable Object> visit = value -> {
            if (value != null && !(value instanceof CharSequence || value instanceof Number) && seen.add(value)) {
                left.add(value);
            }
        };
        while (!left.isEmpty()) {
            Object value = left.remove();
            if (value instanceof Enum<?> constant) {
                shape.add(hash(constant.getDeclaringClass(), constant.name()));
            } else if (value instanceof Collection<?> items) {
                items.forEach(visit);
            } else if (value instanceof Object[] items) {
                Arrays.stream(items).forEach(visit);
            } else if (value instanceof Map<?, ?> map) {
                map.keySet().forEach(visit);
                map.values().forEach(visit);
            } else if (value instanceof Optional<?> optional) {
                optional.ifPresent(visit);
            } else {
                for (Field field : FIELDS.get(value.getClass())) {
                    shape.add(hash(value.getClass(), field.getName()));
                    visit.accept(ReflectionUtils.getField(field, value));
                }
            }
        }
        return shape;
    }

    private static long hash(Class<?> type, String member) {
        return Integer.toUnsignedLong((type.getName() + "#" + member).hashCode());
    }
}
