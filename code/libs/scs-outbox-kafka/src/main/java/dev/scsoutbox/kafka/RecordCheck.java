package dev.scsoutbox.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.scsoutbox.binder.SendFailure;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.kafka.core.ProducerFactory;
import org.springframework.util.ClassUtils;
import org.springframework.util.ObjectUtils;

/**
 * Refuses, in the caller, a record that the producer would never accept. It runs only Kafka's own serializers: any
 * other might call a schema registry from inside the business transaction.
 */
final class RecordCheck {

    private static final Pattern TOPIC = Pattern.compile("(?!\\.{1,2}$)[a-zA-Z0-9._-]{1,249}");

    /** A batch's header and the most that a record adds, as the producer counts them against its limit. */
    private static final int OVERHEAD = 61 + 21;

    private static final int DEFAULT_MAX_REQUEST_SIZE = 1024 * 1024;

    private final @Nullable Serializer<Object> keySerializer;
    private final @Nullable Serializer<Object> valueSerializer;
    private final long maxRequestSize;

    RecordCheck(KafkaBinding binding) {
        Map<String, Object> config = binding.producerConfig();
        // An interceptor may change the record before it is serialized.
        boolean intercepted = !ObjectUtils.isEmpty(config.get(ProducerConfig.INTERCEPTOR_CLASSES_CONFIG));
        ProducerFactory<?, ?> factory = binding.producerFactory();
        this.keySerializer = intercepted ? null : builtIn(factory.getKeySerializer(), config, true);
        this.valueSerializer = intercepted ? null : builtIn(factory.getValueSerializer(), config, false);
        this.maxRequestSize =
                Long.parseLong(config.getOrDefault(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, DEFAULT_MAX_REQUEST_SIZE)
                        .toString()
                        .strip());
    }

    void check(ProducerRecord<Object, Object> record) {
        if (!TOPIC.matcher(record.topic()).matches()) {
            throw SendFailure.refused(
                    "Its topic's name is invalid. Use up to 249 letters, digits, dots, underscores " + "and hyphens.");
        }
        Header[] headers = record.headers().toArray();
        long size = OVERHEAD
                + field(serialize(keySerializer, record.topic(), record.key(), "key"))
                + field(serialize(valueSerializer, record.topic(), record.value(), "value"))
                + varint(headers.length);
        for (Header header : headers) {
            size += field(header.key().getBytes(UTF_8)) + field(header.value());
        }
        if (size > maxRequestSize) {
            throw SendFailure.refused(("Its record of %d bytes is over the producer's max.request.size, which is %d. "
                            + "Send less, or raise that and the topic's max.message.bytes.")
                    .formatted(size, maxRequestSize));
        }
    }

    private static byte @Nullable [] serialize(
            @Nullable Serializer<Object> serializer, String topic, @Nullable Object value, String part) {
        if (serializer == null || value == null) {
            return null;
        }
        try {

            return serializer.serialize(topic, value);
        } catch (RuntimeException e) {
            throw SendFailure.refused(
                    "Its %s is a %s, which %s can't write. Change its type, or the producer's %s.serializer."
                            .formatted(
                                    part,
                                    value.getClass().getTypeName(),
                                    serializer.getClass().getSimpleName(),
                                    part));
        }
    }

    private static long field(byte @Nullable [] bytes) {
        return bytes == null ? 1 : (long) varint(bytes.length) + bytes.length;
    }

    /** The bytes of a length in Kafka's zigzag encoding, which has seven bits in each. */
    private static int varint(int length) {
        return (Integer.SIZE - Integer.numberOfLeadingZeros(length << 1 | 1) + 6) / 7;
    }

    @SuppressWarnings("unchecked") // A value of the wrong type is what this is for.
    private static @Nullable Serializer<Object> builtIn(
            @Nullable Serializer<?> instance, Map<String, Object> config, boolean isKey) {
        Object setting =
                instance != null ? instance.getClass() : config.get(isKey ? "key.serializer" : "value.serializer");
        String name = setting instanceof Class<?> type
                ? type.getName()
                : String.valueOf(setting).strip();
        if (!ClassUtils.getPackageName(name).equals(Serializer.class.getPackageName())) {
            return null;
        }
        if (instance != null) {
            return (Serializer<Object>) instance;
        }
        Serializer<Object> serializer = (Serializer<Object>)
                BeanUtils.instantiateClass(ClassUtils.resolveClassName(name, Serializer.class.getClassLoader()));
        serializer.configure(config, isKey);
        return serializer;
    }
}
