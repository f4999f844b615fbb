/** The outbox's meters. */
@NullMarked
package dev.scsoutbox.internal.metrics;

import org.jspecify.annotations.NullMarked;
