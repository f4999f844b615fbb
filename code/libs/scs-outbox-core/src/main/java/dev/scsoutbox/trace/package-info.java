/** What capture and the relay need of a tracer. For the library's own modules. */
@NullMarked
package dev.scsoutbox.trace;

import org.jspecify.annotations.NullMarked;
