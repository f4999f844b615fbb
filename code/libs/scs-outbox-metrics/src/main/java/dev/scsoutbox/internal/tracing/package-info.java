/** The outbox's observations. */
@NullMarked
package dev.scsoutbox.internal.tracing;

import org.jspecify.annotations.NullMarked;
