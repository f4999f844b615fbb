/** Keeps a copy of each published message. */
@NullMarked
package dev.scsoutbox.internal.archive;

import org.jspecify.annotations.NullMarked;
