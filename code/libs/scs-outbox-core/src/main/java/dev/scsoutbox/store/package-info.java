/** What passes between the library and an {@link dev.scsoutbox.OutboxMessageRepository}. */
@NullMarked
package dev.scsoutbox.store;

import org.jspecify.annotations.NullMarked;
