/** Which application an outbox belongs to. */
@NullMarked
package dev.scsoutbox.internal.owner;

import org.jspecify.annotations.NullMarked;
