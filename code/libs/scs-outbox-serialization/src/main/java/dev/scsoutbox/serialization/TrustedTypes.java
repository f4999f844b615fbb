package dev.scsoutbox.serialization;

import dev.scsoutbox.internal.serialization.AvroSupport;
import dev.scsoutbox.internal.serialization.CodecException;
import java.io.Serializable;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/** The classes that a built-in engine may instantiate from stored bytes. */
final class TrustedTypes {

    private static final Set<String> VALUE_PACKAGES = Set.of("java.math", "java.time", "java.util");

    private static final Set<String> VALUE_CLASSES = Set.of(
            "java.lang.Boolean",
            "java.lang.Byte",
            "java.lang.CharSequence",
            "java.lang.Character",
            "java.lang.Double",
            "java.lang.Enum",
            "java.lang.Float",
            "java.lang.Integer",
            "java.lang.Long",
            "java.lang.Number",
            "java.lang.Object",
            "java.lang.Short",
            "java.lang.String",
            "java.net.URI",
            "java.sql.Date",
            "java.sql.Time",
            "java.sql.Timestamp",
            "java.util.concurrent.atomic.AtomicInteger",
            "java.util.concurrent.atomic.AtomicLong",
            "org.apache.avro.util.Utf8",
            "org.springframework.amqp.core.MessageDeliveryMode",
            "org.springframework.http.MediaType",
            "org.springframework.util.LinkedCaseInsensitiveMap",
            "org.springframework.util.MimeType");

    private final List<String> prefixes;

    TrustedTypes(Collection<String> packages) {
        this.prefixes = packages.stream().map(name -> name + ".").toList();
    }

    boolean contains(Class<?> type) {
        if (type.isArray()) {
            return contains(type.getComponentType());
        }
        return type.isPrimitive()
                || isValue(type)
                || VALUE_CLASSES.contains(type.getNestHost().getName())
                || prefixes.stream().anyMatch(type.getName()::startsWith)
                || AvroSupport.isRecord(type)
                || StoredProtobuf.isMessage(type)
                || isUndecodedHeader(type);
    }

    /**
     * Whether this is the class in which Kafka's header mappers wrap a value whose own class they don't trust. An
     * output message can inherit such a header from its input.
     */
    static boolean isUndecodedHeader(Class<?> type) {
        return type.getName().startsWith("org.springframework.")
                && type.getName().endsWith("$NonTrustedHeaderType");
    }

    static CodecException refusal(Class<?> type) {
        return new CodecException("%s is not trusted. Add %s to scs-outbox.serialization.trusted-packages"
                .formatted(type.getTypeName(), type.getPackageName()));
    }

    // These packages also have classes that open files or start threads, none of which is serializable.
    private static boolean isValue(Class<?> type) {
        return VALUE_PACKAGES.contains(type.getPackageName())
                && (type.isInterface()
                        || Modifier.isAbstract(type.getModifiers())
                        || Serializable.class.isAssignableFrom(type));
    }
}
