/** Seeing and mending the outbox. */
@NullMarked
package dev.scsoutbox.operations;

import org.jspecify.annotations.NullMarked;
