package dev.scsoutbox.serialization;

/**
 * Stores the payloads that aren't bytes already, and header values of types that have no text form. A bean of this type
 * replaces the engine that {@code scs-outbox.serialization.engine} names.
 *
 * <p>Each row records its engine's class name, so keep that name while rows are pending. An engine is called from many
 * threads. The text of its exceptions is never shown, since it may quote the value.
 */
public interface SerializationEngine {

    /** Returns bytes from which {@link #deserialize} makes an equal value. */
    byte[] serialize(Object value);

    /** Returns a value of the same class and content as the one that gave these bytes. */
    Object deserialize(byte[] bytes);

    /** Whether to store this value with this engine. One that it declines is stored by a built-in engine. */
    default boolean supports(Object value) {
        return true;
    }
}
