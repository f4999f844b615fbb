package dev.scsoutbox.operations;

import org.jspecify.annotations.Nullable;

/** An operation was not carried out. */
public final class OperationException extends RuntimeException {

    /** Why. */
    public enum Kind {

        /** An argument is missing or malformed. */
        BAD_ARGUMENT,
        /** Nothing has the id or the name that was given. */
        UNKNOWN,
        /** The message or the outbox is not in a state that allows it. */
        WRONG_STATE
    }

    private final Kind kind;
    private final @Nullable String argument;

    private OperationException(Kind kind, @Nullable String argument, String message) {
        super(message);
        this.kind = kind;
        this.argument = argument;
    }

    /** Its text says what the argument must be. */
    public static OperationException badArgument(String argument, String expected) {
        return new OperationException(Kind.BAD_ARGUMENT, argument, argument + " must be " + expected + ".");
    }

    static OperationException unknown(String argument, String why) {
        return new OperationException(Kind.UNKNOWN, argument, why);
    }

    /** Its text says why. */
    public static OperationException wrongState(String why) {
        return new OperationException(Kind.WRONG_STATE, null, why);
    }

    /** Why the operation was refused. */
    public Kind kind() {
        return kind;
    }

    /** The name of the argument at fault, if one is. */
    public @Nullable String argument() {
        return argument;
    }
}
