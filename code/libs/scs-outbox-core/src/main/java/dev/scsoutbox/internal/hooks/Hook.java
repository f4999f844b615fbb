package dev.scsoutbox.internal.hooks;

import dev.scsoutbox.internal.errors.OutboxConfigurationException;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.function.SingletonSupplier;

/** A framework's field or method that is not public. */
public final class Hook {

    private final Supplier<AccessibleObject> member;

    Hook(Class<?> type, String name, Supplier<@Nullable AccessibleObject> lookUp) {
        this.member = SingletonSupplier.of(() -> {
            AccessibleObject found = lookUp.get();
            if (found == null || !found.trySetAccessible()) {
                throw new OutboxConfigurationException(
                        "The outbox needs %s of %s, which this version of it lacks.".formatted(name, type.getName()),
                        "Use a version that the outbox supports, or upgrade the outbox.");
            }
            return found;
        });
    }

    /** Reads a field. */
    public @Nullable Object get(Object target) {
        return ReflectionUtils.getField((Field) member(), target);
    }

    /** Writes a field. */
    public void set(Object target, @Nullable Object value) {
        ReflectionUtils.setField((Field) member(), target, value);
    }

    /** Calls a method. */
    public @Nullable Object call(Object target, @Nullable Object... arguments) {
        return ReflectionUtils.invokeMethod((Method) member(), target, arguments);
    }

    AccessibleObject member() {
        return member.get();
    }
}
