package dev.scsoutbox.serialization;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.util.Collection;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ConfigurableObjectInputStream;
import org.springframework.core.serializer.DefaultSerializer;
import org.springframework.util.ClassUtils;

/**
 * Java serialization, limited to JDK value types, Avro specific records and trusted packages. What it allocates while
 * reading is in proportion to the stored bytes.
 */
public final class JavaSerialization implements SerializationEngine {

    /** Nested hash sets take time exponential in their depth to read. */
    private static final int MAX_DEPTH = 24;

    private final TrustedTypes trusted;
    private final @Nullable ClassLoader classLoader;

    /** Trusts these packages and their subpackages, and loads classes with the thread's context class loader. */
    public JavaSerialization(Collection<String> trustedPackages) {
        this.trusted = new TrustedTypes(trustedPackages);
        this.classLoader = ClassUtils.getDefaultClassLoader();
    }

    @Override
    public byte[] serialize(Object value) {
        try {
            return new DefaultSerializer().serializeToByteArray(value);
        } catch (NotSerializableException e) {
            throw new CodecException(e.getMessage() + " is not Serializable. Make it so, or use another engine");
        } catch (IllegalArgumentException e) {
            throw new CodecException(
                    value.getClass().getName() + " is not Serializable. Make it so, or use another engine");
        } catch (IOException e) {
            throw CodecException.of("Java serialization failed", e);
        }
    }

    @Override
    public Object deserialize(byte[] bytes) {
        Limits limits = new Limits(bytes.length);
        try (ObjectInputStream in = new ConfigurableObjectInputStream(new ByteArrayInputStream(bytes), classLoader)) {
            in.setObjectInputFilter(limits);
            return in.readObject();
        } catch (ClassNotFoundException e) {
            throw new CodecException("its class is not on the class path");
        } catch (IOException e) {
            throw limits.refusal != null ? limits.refusal : CodecException.of("Java deserialization failed", e);
        }
    }

    private final class Limits implements ObjectInputFilter {

        private long arrayBudget;
        private @Nullable CodecException refusal;

        Limits(int storedBytes) {
            // A stored element takes a byte or more; hash tables ask for some spare room.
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
            } else if (type != null && !trusted.contains(type)) {
                refusal = TrustedTypes.refusal(type);
            }
            return refusal == null ? ObjectInputFilter.Status.ALLOWED : ObjectInputFilter.Status.REJECTED;
        }
    }
}
