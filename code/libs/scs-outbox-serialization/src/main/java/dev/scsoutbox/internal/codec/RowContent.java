package dev.scsoutbox.internal.codec;

import dev.scsoutbox.internal.serialization.CodecException;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a row holds, in any format. Each part is decoded when it is first asked for, and throws a {@link CodecException}
 * if it can't be. So publishing a finished record needs no JSON parsing and none of the application's classes.
 */
public interface RowContent {

    /** Null for a row of format 0.1, or of InditexTech's scs-outbox. */
    @Nullable
    Origin origin();

    /** The binder that it is for. An older row names one only if its send did. */
    @Nullable
    String binder();

    /** Whether InditexTech's scs-outbox wrote it. */
    boolean isTheOriginals();

    @Nullable
    TraceContext trace();

    /** The engine that wrote the column {@code PAYLOAD}, or {@code none}. */
    String engine();

    /** The message's key, as grouping compares it. */
    byte[] groupKey();

    /**
     * The key by which an operator finds the message: the message's own key, or else the record's. It is empty if there
     * is none.
     */
    byte[] searchKey();

    /** The message's own headers. */
    Map<String, Object> headers();

    /** The message's headers without those that can't be read, for a message that is published despite them. */
    Map<String, Object> readableHeaders();

    /** The message's payload, or the serializer's bytes if the row has kept only those. */
    Object payload();

    /** The finished record, or null if the relay has to build it. */
    @Nullable
    BrokerRecord record();

    /**
     * The class name of a stored object that the relay needs, if this instance's version of the class would lose some
     * of the stored fields.
     */
    Optional<String> outdatedClass();
}
