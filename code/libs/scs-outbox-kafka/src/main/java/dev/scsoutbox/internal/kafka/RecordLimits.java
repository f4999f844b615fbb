package dev.scsoutbox.internal.kafka;

import dev.scsoutbox.OutboxMessage;
import dev.scsoutbox.internal.binder.SendFailure;
import dev.scsoutbox.internal.codec.BrokerRecord;
import java.util.regex.Pattern;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** What a binding's producer would never accept. */
final class RecordLimits {

    private static final Pattern TOPIC = Pattern.compile("(?!\\.{1,2}$)[a-zA-Z0-9._-]{1,249}");

    /** A batch's header and the most that a record adds, as the producer counts them against its limit. */
    private static final int OVERHEAD = 61 + 21;

    private static final int DEFAULT_MAX_REQUEST_SIZE = 1024 * 1024;
    private static final int ID_LENGTH = 36;

    private final long maxRequestSize;

    RecordLimits(KafkaBinding binding) {
        this.maxRequestSize = Long.parseLong(binding.producerConfig()
                .getOrDefault(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, DEFAULT_MAX_REQUEST_SIZE)
                .toString()
                .strip());
    }

    static boolean isTopic(String name) {
        return TOPIC.matcher(name).matches();
    }

    static void checkTopic(String topic) {
        if (!isTopic(topic)) {
            throw SendFailure.refused(
                    "Its topic's name is invalid. Use up to 249 letters, digits, dots, underscores and hyphens.");
        }
    }

    void checkSize(BrokerRecord record) {
        if (!fits(record)) {
            throw SendFailure.refused(
                    "Its record of %d bytes is over the producer's max.request.size, which is %d. Send less, or raise that and the topic's max.message.bytes."
                            .formatted(size(record), maxRequestSize));
        }
    }

    boolean fits(BrokerRecord record) {
        return size(record) <= maxRequestSize;
    }

    /**
     * A record's size as the producer counts it. That includes the outbox's two headers, but not a late key or value.
     */
    static long size(BrokerRecord record) {
        long size = OVERHEAD
                + field(record.key().bytes())
                + field(record.value().bytes())
                + sizeOfLength(record.headers().size() + 2)
                + field(OutboxMessage.ID_HEADER.length())
                + field(ID_LENGTH)
                + field(OutboxMessage.DESTINATION_HEADER.length())
                + field(record.destination().length());
        for (BrokerRecord.Header header : record.headers()) {
            size += field(Utils.utf8Length(header.name())) + field(header.value());
        }
        return size;
    }

    private static long field(byte @Nullable [] bytes) {
        return bytes == null ? 1 : field(bytes.length);
    }

    private static long field(int length) {
        return (long) sizeOfLength(length) + length;
    }

    /** Kafka writes a length with a bit for the sign, and seven bits to a byte. Its own method for this is internal, and moves between versions. */
    private static int sizeOfLength(int length) {
        return (Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(0, length))) / 7 + 1;
    }
}
