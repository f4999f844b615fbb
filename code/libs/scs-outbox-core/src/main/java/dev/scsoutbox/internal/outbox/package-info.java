/** Which outboxes the application has, and which one a send goes to. */
@NullMarked
package dev.scsoutbox.internal.outbox;

import org.jspecify.annotations.NullMarked;
