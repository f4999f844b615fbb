package dev.scsoutbox.serialization;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.internal.serialization.CodecException;
import java.io.Serializable;
import java.lang.reflect.Method;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Stands in for a Protobuf message, whose own serial form would instantiate whatever class it names. */
record StoredProtobuf(String type, byte[] bytes) implements Serializable {

    private static final String MESSAGE = "com.google.protobuf.MessageLite";

    /** Compares type names, because Protobuf is not a dependency. */
    static boolean isMessage(Class<?> type) {
        return type.getName().equals(MESSAGE)
                || Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
                        .anyMatch(StoredProtobuf::isMessage);
    }

    static StoredProtobuf of(Object message) {
        return new StoredProtobuf(message.getClass().getName(), (byte[]) requireNonNull(
                ReflectionUtils.invokeMethod(ClassUtils.getMethod(message.getClass(), "toByteArray"), message)));
    }

    Object read(@Nullable ClassLoader classLoader) {
        if (!ClassUtils.isPresent(type, classLoader)) {
            throw new CodecException("its class is not on the class path");
        }
        Class<?> generated = ClassUtils.resolveClassName(type, classLoader);
        Method parser = isMessage(generated) ? ClassUtils.getStaticMethod(generated, "parseFrom", byte[].class) : null;
        if (parser == null) {
            throw new CodecException(generated.getName() + " is not a class that Protobuf generated");
        }
        return requireNonNull(ReflectionUtils.invokeMethod(parser, null, (Object) bytes));
    }
}
