/** The relay: its lease, its queues, its holds and its lanes. */
@NullMarked
package dev.scsoutbox.internal.relay;

import org.jspecify.annotations.NullMarked;
