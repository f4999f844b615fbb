package dev.scsoutbox.internal.binder;

import java.util.function.Predicate;

/**
 * What may be left to the relay when a record is built.
 *
 * @param defers whether anything may be: not for an {@link ExternalPublisher}, and not in the relay itself
 * @param engineWants says of a value whether the application's own engine is to store it
 */
public record Leeway(boolean defers, Predicate<Object> engineWants) {

    public static final Leeway NONE = new Leeway(false, value -> false);
}
