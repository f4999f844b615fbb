package dev.scsoutbox.internal.serialization;

/** A message can't be stored or read. The text is safe to log: it holds no payload and no header value. */
public final class CodecException extends RuntimeException {

    public CodecException(String message) {
        super(message);
    }

    /** Keeps only the class of a foreign exception, whose text may quote what it failed on. */
    public static CodecException of(String what, Throwable failure) {
        String reason = failure instanceof CodecException
                ? failure.getMessage()
                : failure.getClass().getName();
        return new CodecException(what + ": " + reason);
    }
}
