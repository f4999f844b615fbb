package dev.scsoutbox.internal.codec;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.internal.serialization.AvroSupport;
import dev.scsoutbox.internal.serialization.CodecException;
import dev.scsoutbox.serialization.JavaSerialization;
import dev.scsoutbox.serialization.JsonSerialization;
import dev.scsoutbox.serialization.SerializationEngine;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** The engine that writes, and every engine that a pending row may name. */
final class Engines {

    /** The engine name that is stored for a byte array, which needs no engine. */
    static final String NONE = "none";

    private static final String ORIGINAL_JAVA_ENGINE = "dev.inditex.scsoutbox.serialization.JavaSerialization";

    private final SerializationEngine writer;
    private final Map<String, SerializationEngine> readers = new HashMap<>();

    Engines(SerializationEngine writer, Collection<? extends SerializationEngine> others) {
        this.writer = writer;
        others.forEach(engine -> readers.put(nameOf(engine), engine));
        readers.put(nameOf(writer), writer);
    }

    /** Whether the writing engine is the application's own, and supports this value. */
    boolean isForTheUsers(Object value) {
        return !(value instanceof byte[])
                && !writer.getClass().getPackageName().equals(SerializationEngine.class.getPackageName())
                && writer.supports(value);
    }

    /** Reads the value back too, so that the caller learns of a row that the relay could not publish. */
    StoredObject store(Object value, String what) {
        if (value instanceof byte[] bytes) {
            return new StoredObject(NONE, bytes, List.of());
        }
        SerializationEngine engine = engineFor(value);
        try {
            byte[] bytes = engine.serialize(value);
            return new StoredObject(
                    nameOf(engine), bytes, List.copyOf(Shapes.of(requireNonNull(engine.deserialize(bytes)))));
        } catch (RuntimeException | StackOverflowError e) {
            throw CodecException.of(what + " can't be stored by " + nameOf(engine), e);
        }
    }

    /**
     * Like {@link #store}, but returns null if the value can't be stored. It is for values that the record doesn't
     * depend on.
     */
    @Nullable
    StoredObject storeIfPossible(Object value) {
        try {
            return store(value, "It");
        } catch (CodecException e) {
            return null;
        }
    }

    @Nullable
    Object copyIfPossible(Object value) {
        StoredObject stored = storeIfPossible(value);
        return stored != null ? read(stored.engine(), stored.bytes(), "It") : null;
    }

    private SerializationEngine engineFor(Object value) {
        SerializationEngine avro = readers.get(AvroSupport.ENGINE);
        // Java's engine would only wrap Avro's bytes, and the wrapper costs three times as much to read as the record.
        if (writer instanceof JavaSerialization && avro != null && avro.supports(value)) {
            return avro;
        }
        return Stream.of(
                        writer,
                        readers.get(JavaSerialization.class.getName()),
                        readers.get(JsonSerialization.class.getName()))
                .filter(candidate -> candidate != null && candidate.supports(value))
                .findFirst()
                .orElse(writer);
    }

    Object read(String engineName, byte[] bytes, String what) {
        if (engineName.equals(NONE)) {
            return bytes;
        }
        SerializationEngine engine =
                readers.get(engineName.equals(ORIGINAL_JAVA_ENGINE) ? JavaSerialization.class.getName() : engineName);
        if (engine == null) {
            throw new CodecException(
                    what + " was stored by an engine that this application lacks. Define it as a bean again");
        }
        try {
            return requireNonNull(engine.deserialize(bytes));
        } catch (RuntimeException | LinkageError | StackOverflowError | OutOfMemoryError e) {
            // OutOfMemoryError is caught because a class that reads its own bytes may allocate for a corrupt length.

            throw CodecException.of(what + " can't be read", e);
        }
    }

    private static String nameOf(SerializationEngine engine) {
        return ClassUtils.getUserClass(engine).getName();
    }
}
