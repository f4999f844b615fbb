package dev.scsoutbox.internal.codec;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A message as its broker gets it, except for the outbox's own headers and the trace's, which each delivery adds.
 *
 * @param protocol which kind of broker it is for
 * @param destination the topic or exchange
 * @param partition the partition, or {@link #UNSET} to have it chosen when it is sent
 * @param timestamp its time, or {@link #UNSET} for that of the send
 * @param key Kafka's key, or a routing key
 * @param value the body
 * @param headers in their order
 * @param properties whatever else the protocol has, in a form of its adapter's choice
 */
public record BrokerRecord(
        char protocol,
        String destination,
        int partition,
        long timestamp,
        Part key,
        Part value,
        List<Header> headers,
        byte[] properties) {

    public static final int UNSET = -1;

    /** A header on the wire. */
    public record Header(String name, byte @Nullable [] value) {}

    /**
     * A key or a value.
     *
     * @param bytes the serialized form
     * @param object the object itself, if the relay still needs it: for a late serializer, or else for a partitioner
     * @param late whether it has no bytes yet, because its serializer is left to the relay
     */
    public record Part(byte @Nullable [] bytes, @Nullable Object object, boolean late) {

        public static Part of(byte @Nullable [] bytes) {
            return new Part(bytes, null, false);
        }

        public static Part late(Object object) {
            return new Part(null, object, true);
        }
    }

    @Override
    public String toString() {
        return "BrokerRecord for " + destination;
    }
}
