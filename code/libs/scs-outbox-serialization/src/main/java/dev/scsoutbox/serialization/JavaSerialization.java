package dev.scsoutbox.serialization;

import dev.scsoutbox.internal.serialization.AvroSupport;
import dev.scsoutbox.internal.serialization.CodecException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.Collection;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ConfigurableObjectInputStream;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;

/**
 * Java serialization, limited to JDK value types, Avro records, Protobuf messages and trusted packages. What it allocates while
 * reading is in proportion to the stored bytes.
 */
public final class JavaSerialization implements SerializationEngine {

    /** Nested hash sets take time exponential in their depth to read. */
    private static final int MAX_DEPTH = 24;

    private final TrustedTypes trusted;
    private final @Nullable ClassLoader classLoader;
    private final Supplier<SerializationEngine> avro = SingletonSupplier.of(() -> new AvroSerialization());

    /** Stands in for an Avro record, whose own serial form has no limits and is tied to one version of its class. */
    private record StoredAvro(byte[] bytes) implements Serializable {}

    /** Trusts these packages and their subpackages, and loads classes with the thread's context class loader. */
    public JavaSerialization(Collection<String> trustedPackages) {
        this.trusted = new TrustedTypes(trustedPackages);
        this.classLoader = ClassUtils.getDefaultClassLoader();
    }

    @Override
    public boolean supports(Object value) {
        return value instanceof Serializable
                ? !TrustedTypes.isUndecodedHeader(value.getClass())
                : AvroSupport.isRecord(value.getClass());
    }

    @Override
    public byte[] serialize(Object value) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new Output(bytes)) {
            out.writeObject(StoredProtobuf.isMessage(value.getClass()) ? StoredProtobuf.of(value) : value);
        } catch (NotSerializableException e) {
            throw new CodecException(e.getMessage() + " is not Serializable. Make it so, or use another engine");
        } catch (IOException e) {
            throw CodecException.of("Java serialization failed", e);
        }
        return bytes.toByteArray();
    }

    @Override
    public Object deserialize(byte[] bytes) {
        Limits limits = new Limits(bytes.length);
        try (ObjectInputStream in = new Input(bytes)) {
            in.setObjectInputFilter(limits);
            return in.readObject();
        } catch (ClassNotFoundException e) {
            throw new CodecException("its class is not on the class path");
        } catch (IOException e) {
            throw limits.refusal != null ? limits.refusal : CodecException.of("Java deserialization failed", e);
        }
    }

    private final class Output extends ObjectOutputStream {
        Output(OutputStream out) throws IOException {
            super(out);
            enableReplaceObject(true);
        }

        @Override
        protected Object replaceObject(Object value) {
            return AvroSupport.isRecord(value.getClass())
                    ? new StoredAvro(avro.get().serialize(value))
                    : value;
        }
    }

    private final class Input extends ConfigurableObjectInputStream {
        Input(byte[] bytes) throws IOException {
            super(new ByteArrayInputStream(bytes), classLoader);
            enableResolveObject(true);
        }

        @Override
        protected Object resolveObject(Object value) {
            if (value instanceof StoredProtobuf message) {
                return message.read(classLoader);
            }
            return value instanceof StoredAvro stored ? avro.get().deserialize(stored.bytes()) : value;
        }
    }

    private final class Limits implements ObjectInputFilter {

        private long arrayBudget;
        private @Nullable CodecException refusal;

        Limits(int storedBytes) {
            // A stored element takes at least a byte. The budget is larger because hash tables allocate spare room.
            this.arrayBudget = 2L * storedBytes + 1024;
        }

        @Override
        public ObjectInputFilter.Status checkInput(ObjectInputFilter.FilterInfo info) {
            Class<?> type = info.serialClass();
            if (info.arrayLength() > 0) {
                boolean wide = type == long[].class || type == double[].class;
                arrayBudget -= info.arrayLength() * (wide ? Long.BYTES : 1);
            }
            if (info.depth() > MAX_DEPTH) {
                refusal = new CodecException("it is nested more than " + MAX_DEPTH + " levels deep. Flatten it");
            } else if (arrayBudget < 0) {
                refusal = new CodecException("it declares more array elements than its bytes can hold");
            } else if (type != null
                    && type != StoredAvro.class
                    && type != StoredProtobuf.class
                    && !trusted.contains(type)) {
                refusal = TrustedTypes.refusal(type);
            }
            return refusal == null ? ObjectInputFilter.Status.ALLOWED : ObjectInputFilter.Status.REJECTED;
        }
    }
}
