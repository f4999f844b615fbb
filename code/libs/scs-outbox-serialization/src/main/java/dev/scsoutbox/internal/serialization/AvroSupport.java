package dev.scsoutbox.internal.serialization;

import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** Recognizes Avro's records in an application that may have no Avro. */
public final class AvroSupport {

    /** The name of the engine, whose class can't be loaded without Avro. */
    public static final String ENGINE = "dev.scsoutbox.serialization.AvroSerialization";

    private static final String RECORD = "org.apache.avro.generic.IndexedRecord";
    private static final @Nullable Class<?> RECORD_TYPE =
            ClassUtils.isPresent(RECORD, AvroSupport.class.getClassLoader())
                    ? ClassUtils.resolveClassName(RECORD, AvroSupport.class.getClassLoader())
                    : null;

    private AvroSupport() {}

    public static boolean isPresent() {
        return RECORD_TYPE != null;
    }

    /** Whether it is a specific or a generic record. */
    public static boolean isRecord(Class<?> type) {
        return RECORD_TYPE != null && RECORD_TYPE.isAssignableFrom(type);
    }
}
