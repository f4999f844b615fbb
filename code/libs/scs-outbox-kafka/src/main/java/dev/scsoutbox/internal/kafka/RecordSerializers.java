package dev.scsoutbox.internal.kafka;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.store.Hold.Reason;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.kafka.core.ProducerFactory;
import org.springframework.util.ClassUtils;

/** A binding's serializers, for use at capture. */
final class RecordSerializers {

    private final @Nullable Serializer<Object> keys;
    private final @Nullable Serializer<Object> values;

    private RecordSerializers(KafkaBinding binding, Predicate<String> wanted) {
        ProducerFactory<?, ?> factory = binding.producerFactory();
        this.keys = find(factory.getKeySerializer(), binding.producerConfig(), true, wanted);
        this.values = find(factory.getValueSerializer(), binding.producerConfig(), false, wanted);
    }

    static RecordSerializers all(KafkaBinding binding) {
        return new RecordSerializers(binding, name -> true);
    }

    /** Leaves out any but Kafka's own, which might call a schema registry from inside the business transaction. */
    static RecordSerializers harmless(KafkaBinding binding) {
        return new RecordSerializers(binding, name -> isKafkas(name) && !binding.hasProducerInterceptors());
    }

    /** A part that has no serializer here comes back as null. A serializer may add headers to the record. */
    ProducerRecord<byte[], byte[]> apply(ProducerRecord<Object, Object> record) {
        byte[] key = serialize(keys, record, record.key(), "key");
        byte[] value = serialize(values, record, record.value(), "value");
        return new ProducerRecord<>(
                record.topic(), record.partition(), record.timestamp(), key, value, record.headers());
    }

    private static byte @Nullable [] serialize(
            @Nullable Serializer<Object> serializer, ProducerRecord<?, ?> record, @Nullable Object value, String part) {
        try {
            return serializer != null ? serializer.serialize(record.topic(), record.headers(), value) : null;
        } catch (RuntimeException e) {
            Class<?> type = requireNonNull(serializer).getClass();
            if (value == null || !isKafkas(type.getName())) {
                throw SendFailure.of(Reason.REFUSED, "The serializer of its " + part + " failed", e);
            }
            throw SendFailure.refused(
                    "Its %s is a %s, which %s can't write. Change its type, or the producer's %s.serializer."
                            .formatted(part, value.getClass().getTypeName(), type.getSimpleName(), part));
        }
    }

    private static boolean isKafkas(String className) {
        return ClassUtils.getPackageName(className).equals(Serializer.class.getPackageName());
    }

    @SuppressWarnings("unchecked") // A value of the wrong type is refused when it comes.
    private static @Nullable Serializer<Object> find(
            @Nullable Serializer<?> instance, Map<String, Object> config, boolean isKey, Predicate<String> wanted) {
        String property =
                isKey ? ProducerConfig.KEY_SERIALIZER_CLASS_CONFIG : ProducerConfig.VALUE_SERIALIZER_CLASS_CONFIG;
        Object setting = instance != null ? instance.getClass() : config.get(property);
        if (!wanted.test(
                setting instanceof Class<?> type
                        ? type.getName()
                        : String.valueOf(setting).strip())) {
            return null;
        }
        if (instance != null) {
            return (Serializer<Object>) instance;
        }
        Serializer<Object> serializer = (Serializer<Object>)
                BeanUtils.instantiateClass((Class<?>) ConfigDef.parseType(property, setting, ConfigDef.Type.CLASS));
        serializer.configure(config, isKey);
        return serializer;
    }
}
