package dev.scsoutbox.internal.kafka;

import dev.scsoutbox.internal.binder.SendFailure;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.kafka.core.ProducerFactory;
import org.springframework.util.ClassUtils;
import org.springframework.util.PatternMatchUtils;
import org.springframework.util.function.SingletonSupplier;

/** A binding's serializer for keys or for values, and whether it runs in the caller or is left to the relay. */
final class PartSerializer {

    /**
     * Serializers that never call a registry, even if the producer's configuration names one for another serializer.
     */
    private static final String[] LOCAL = {
        "org.apache.kafka.common.serialization.*",
        "io.cloudevents.*",
        "org.springframework.kafka.support.serializer.*JsonSerializer",
        "org.springframework.kafka.support.serializer.ToStringSerializer"
    };

    private final String part;
    private final String className;
    private final String need;
    private final boolean late;
    private final SingletonSupplier<Serializer<Object>> serializer;

    @SuppressWarnings("unchecked") // A value of the wrong type is refused when it comes.
    PartSerializer(ProducerFactory<?, ?> factory, boolean isKey, List<String> listedAsLate) {
        Map<String, Object> config = factory.getConfigurationProperties();
        String property =
                isKey ? ProducerConfig.KEY_SERIALIZER_CLASS_CONFIG : ProducerConfig.VALUE_SERIALIZER_CLASS_CONFIG;
        Serializer<?> instance = isKey ? factory.getKeySerializer() : factory.getValueSerializer();
        Class<?> type = instance != null
                ? ClassUtils.getUserClass(instance)
                : (Class<?>) ConfigDef.parseType(property, config.get(property), ConfigDef.Type.CLASS);
        this.part = isKey ? "key" : "value";
        // A lambda's own name differs in every JVM.
        this.className = (type.isHidden() ? type.getNestHost() : type).getName();
        this.need = "the " + part + " serializer " + className;
        this.late = listedAsLate.contains(className)
                || (!PatternMatchUtils.simpleMatch(LOCAL, className)
                        && config.keySet().stream()
                                .anyMatch(name -> name.toLowerCase(Locale.ROOT).contains("registry")));
        this.serializer = SingletonSupplier.of(() -> {
            if (instance != null) {
                return (Serializer<Object>) instance;
            }
            Serializer<Object> created = (Serializer<Object>) BeanUtils.instantiateClass(type);
            created.configure(config, isKey);
            return created;
        });
    }

    boolean isLate() {
        return late;
    }

    /** The words with which a row says that the publishing instance needs this serializer. */
    String asNeed() {
        return need;
    }

    /** A serializer may add headers. */
    byte @Nullable [] serialize(String topic, Headers headers, @Nullable Object value) {
        try {
            return serializer.obtain().serialize(topic, headers, value);
        } catch (RuntimeException e) {
            if (value != null && ClassUtils.getPackageName(className).equals(Serializer.class.getPackageName())) {
                throw SendFailure.refused(
                        "Its %s is a %s, which %s can't write. Change its type, or the producer's %s.serializer."
                                .formatted(
                                        part,
                                        value.getClass().getTypeName(),
                                        ClassUtils.getShortName(className),
                                        part));
            }
            throw KafkaFailures.ofSerializer(e);
        }
    }
}
