package dev.scsoutbox.operations;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * The messages of one destination that have one key: Kafka's key, or RabbitMQ's routing key. Its {@code toString} hides the key.
 *
 * @param destination their topic or exchange
 * @param bytes the key, exactly. A key that was sent as text, a number or a UUID is its text in UTF-8
 */
public record MessageKey(String destination, byte[] bytes) {

    /** Throws an {@link OperationException} if either part is empty. */
    public MessageKey {
        destination = Arguments.destination(destination);
        if (bytes.length == 0) {
            throw OperationException.badArgument("key", "at least one character");
        }
    }

    /** For a key that was sent as text, a number or a UUID. */
    public static MessageKey of(String destination, String key) {
        return new MessageKey(destination, key.getBytes(UTF_8));
    }

    @Override
    public String toString() {
        return "A key of " + destination;
    }
}
