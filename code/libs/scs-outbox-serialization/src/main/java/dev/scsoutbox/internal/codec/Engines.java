package dev.scsoutbox.internal.codec;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.internal.serialization.CodecException;
import dev.scsoutbox.serialization.JavaSerialization;
import dev.scsoutbox.serialization.JsonSerialization;
import dev.scsoutbox.serialization.SerializationEngine;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.util.ClassUtils;

/** The engine that writes, and every engine that a pending row may name. */
final class Engines {

    private static final String ORIGINAL_JAVA_ENGINE = "dev.inditex.scsoutbox.serialization.JavaSerialization";

    private final SerializationEngine writer;
    private final Map<String, SerializationEngine> readers = new HashMap<>();

    Engines(SerializationEngine writer, Collection<? extends SerializationEngine> others) {
        this.writer = writer;
        others.forEach(engine -> readers.put(nameOf(engine), engine));
        readers.put(nameOf(writer), writer);
    }

    record Written(String engine, byte[] bytes) {}

    /** Reads the value back too, so that the caller learns of a row that the relay could not publish. */
    Written write(Object value, String what) {
        SerializationEngine engine = Stream.of(
                        writer,
                        readers.get(JavaSerialization.class.getName()),
                        readers.get(JsonSerialization.class.getName()))
                .filter(candidate -> candidate != null && candidate.supports(value))
                .findFirst()
                .orElse(writer);
        try {
            byte[] bytes = engine.serialize(value);
            requireNonNull(engine.deserialize(bytes));
            return new Written(nameOf(engine), bytes);
        } catch (RuntimeException | StackOverflowError e) {
            throw CodecException.of(what + " can't be stored by " + nameOf(engine), e);
        }
    }

    Object read(String engineName, byte[] bytes, String what) {
        SerializationEngine engine =
                readers.get(engineName.equals(ORIGINAL_JAVA_ENGINE) ? JavaSerialization.class.getName() : engineName);
        if (engine == null) {
            throw new CodecException(
                    what + " was stored by an engine that this application lacks. Define it as a bean again");
        }
        try {
            return requireNonNull(engine.deserialize(bytes));
        } catch (RuntimeException | LinkageError | StackOverflowError | OutOfMemoryError e) {
            // A class that reads its own bytes may believe a corrupt length.

            throw CodecException.of(what + " can't be read", e);
        }
    }

    private static String nameOf(SerializationEngine engine) {
        return ClassUtils.getUserClass(engine).getName();
    }
}
