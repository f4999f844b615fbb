package dev.scsoutbox.publish.archive.json;

import org.jspecify.annotations.Nullable;

/**
 * Gives the archive a JSON form for payloads of one type. The bean whose type argument fits a payload most closely is
 * used, ahead of the built-in forms. Without native encoding every payload is a {@code byte[]}.
 *
 * <p>The form is for reading, and is never sent. If this throws, or returns something other than JSON, the message is
 * archived without one.
 */
@FunctionalInterface
public interface JsonMapper<T> {

    /** Returns the payload as JSON, or null if it is to have no such form. */
    @Nullable
    String writeValueAsString(T payload);
}
