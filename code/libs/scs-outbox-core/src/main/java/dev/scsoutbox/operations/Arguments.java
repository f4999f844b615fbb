package dev.scsoutbox.operations;

import dev.scsoutbox.store.NewMessage;
import java.util.Locale;

/** Checks what callers pass, and forgives the spaces and letter case of a pasted value. */
final class Arguments {

    private Arguments() {}

    /** Checks a message's id. It need not be a UUID, since a row with another id can be held and must be parkable. */
    static String id(String name, String value) {
        String id = value.strip();
        if (!id.matches("[\\w.-]{1,36}")) {
            throw OperationException.badArgument(name, "a message's id");
        }
        return id.matches("[\\p{XDigit}-]{36}") ? id.toLowerCase(Locale.ROOT) : id;
    }

    static String destination(String value) {
        return text("destination", value, NewMessage.MAX_NAME_LENGTH);
    }

    static String text(String name, String value, int maxLength) {
        String text = value.strip();
        if (text.isEmpty() || text.length() > maxLength || text.indexOf('\0') >= 0) {
            throw OperationException.badArgument(name, "a text of 1 to " + maxLength + " characters");
        }
        return text;
    }

    static long number(String name, String value) {
        try {
            return Long.parseLong(value);
        } catch (NumberFormatException e) {
            throw OperationException.badArgument(name, "the value that the call before returned");
        }
    }
}
