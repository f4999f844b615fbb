/** What capture and the relay need of a tracer. */
@NullMarked
package dev.scsoutbox.internal.trace;

import org.jspecify.annotations.NullMarked;
