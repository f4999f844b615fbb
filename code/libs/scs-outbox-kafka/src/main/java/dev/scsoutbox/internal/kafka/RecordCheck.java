package dev.scsoutbox.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.scsoutbox.internal.binder.SendFailure;
import java.util.regex.Pattern;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Serializes a record in the caller, and refuses one that the producer would never accept. */
final class RecordCheck {

    private static final Pattern TOPIC = Pattern.compile("(?!\\.{1,2}$)[a-zA-Z0-9._-]{1,249}");

    /** A batch's header and the most that a record adds, as the producer counts them against its limit. */
    private static final int OVERHEAD = 61 + 21;

    private static final int DEFAULT_MAX_REQUEST_SIZE = 1024 * 1024;

    private final RecordSerializers serializers;
    private final long maxRequestSize;

    RecordCheck(KafkaBinding binding, RecordSerializers serializers) {
        this.serializers = serializers;
        this.maxRequestSize = Long.parseLong(binding.producerConfig()
                .getOrDefault(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, DEFAULT_MAX_REQUEST_SIZE)
                .toString()
                .strip());
    }

    ProducerRecord<byte[], byte[]> check(ProducerRecord<Object, Object> unserialized) {
        if (!TOPIC.matcher(unserialized.topic()).matches()) {
            throw SendFailure.refused(
                    "Its topic's name is invalid. Use up to 249 letters, digits, dots, underscores and hyphens.");
        }
        ProducerRecord<byte[], byte[]> record = serializers.apply(unserialized);
        Header[] headers = record.headers().toArray();
        long size = OVERHEAD + field(record.key()) + field(record.value()) + varint(headers.length);
        for (Header header : headers) {
            size += field(header.key().getBytes(UTF_8)) + field(header.value());
        }
        if (size > maxRequestSize) {
            throw SendFailure.refused(("Its record of %d bytes is over the producer's max.request.size, which is %d. "
                            + "Send less, or raise that and the topic's max.message.bytes.")
                    .formatted(size, maxRequestSize));
        }
        return record;
    }

    private static long field(byte @Nullable [] bytes) {
        return bytes == null ? 1 : (long) varint(bytes.length) + bytes.length;
    }

    /** The bytes of a length in Kafka's zigzag encoding, which has seven bits in each. */
    private static int varint(int length) {
        return (Integer.SIZE - Integer.numberOfLeadingZeros(length << 1 | 1) + 6) / 7;
    }
}
