/** The outbox's endpoint, page and health. */
@NullMarked
package dev.scsoutbox.actuator;

import org.jspecify.annotations.NullMarked;
