/** A transactional outbox for Spring Cloud Stream: the message, the store's interface and the settings. */
@NullMarked
package dev.scsoutbox;

import org.jspecify.annotations.NullMarked;
