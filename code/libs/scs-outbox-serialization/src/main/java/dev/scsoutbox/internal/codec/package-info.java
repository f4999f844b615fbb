/** The stored form of a message. */
@NullMarked
package dev.scsoutbox.internal.codec;

import org.jspecify.annotations.NullMarked;
