package dev.scsoutbox.internal.codec;

import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a row holds, in any format. Each part is decoded when it is first asked for, and throws a {@link CodecException} if it
 * can't be, so a row that is finished costs no JSON and no classes.
 */
public interface RowContent {

    /** Null for a row of format 0.1, or of the original. */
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

    /** The key by which an operator finds the message: its own, or else its record's. It is empty if there is none. */
    byte[] searchKey();

    /** The message's own headers. */
    Map<String, Object> headers();

    /** The same without those that can't be read, for a message that goes out all the same. */
    Map<String, Object> readableHeaders();

    /** The message's payload. Where a row has kept only the serializer's bytes, it is those. */
    Object payload();

    /** Null if the relay has to build it. */
    @Nullable
    BrokerRecord record();

    /** The class of an object that the relay needs, if this instance's version of it drops some of what was stored. */
    Optional<String> outdatedClass();
}
