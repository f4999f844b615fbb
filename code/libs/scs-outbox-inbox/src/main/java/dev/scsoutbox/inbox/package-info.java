/** Processes each incoming message once. */
@NullMarked
package dev.scsoutbox.inbox;

import org.jspecify.annotations.NullMarked;
