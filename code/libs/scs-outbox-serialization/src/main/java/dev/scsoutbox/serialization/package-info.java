/** How a message becomes the text and bytes that a store keeps, and back. */
@NullMarked
package dev.scsoutbox.serialization;

import org.jspecify.annotations.NullMarked;
