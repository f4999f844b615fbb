package dev.scsoutbox.internal.codec;

import java.util.List;

/**
 * An object as an engine has stored it.
 *
 * @param engine the engine's class name, or {@code none} for an array of bytes
 * @param shape what {@link Shapes} found in it
 */
record StoredObject(String engine, byte[] bytes, List<Long> shape) {}
