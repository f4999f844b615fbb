/** The outbox's observations. */
@NullMarked
package dev.scsoutbox.tracing;

import org.jspecify.annotations.NullMarked;
