/** The outbox's endpoint, page and health. */
@NullMarked
package dev.scsoutbox.internal.actuator;

import org.jspecify.annotations.NullMarked;
