/** Errors that name their cure, and never quote a message. */
@NullMarked
package dev.scsoutbox.internal.errors;

import org.jspecify.annotations.NullMarked;
