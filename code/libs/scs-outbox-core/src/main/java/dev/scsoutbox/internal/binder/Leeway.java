package dev.scsoutbox.internal.binder;

import java.util.function.Predicate;

/**
 * What may be left to the relay when a record is built.
 *
 * @param defers whether any work may be left to the relay. It is false for an {@link ExternalPublisher}, and in the
 *     relay itself
 * @param engineWants tests whether a value is to be stored by the application's own serialization engine
 */
public record Leeway(boolean defers, Predicate<Object> engineWants) {

    public static final Leeway NONE = new Leeway(false, value -> false);
}
