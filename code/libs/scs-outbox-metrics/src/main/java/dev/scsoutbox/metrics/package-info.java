/** The outbox's meters. */
@NullMarked
package dev.scsoutbox.metrics;

import org.jspecify.annotations.NullMarked;
