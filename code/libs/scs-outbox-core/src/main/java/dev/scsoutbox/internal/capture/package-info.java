/** Stores what an application sends in its transaction, in place of sending it. */
@NullMarked
package dev.scsoutbox.internal.capture;

import org.jspecify.annotations.NullMarked;
