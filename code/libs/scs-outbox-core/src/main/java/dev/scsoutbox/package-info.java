/** A transactional outbox for Spring Cloud Stream: the message, and the interfaces for a store and for tenants. */
@NullMarked
package dev.scsoutbox;

import org.jspecify.annotations.NullMarked;
