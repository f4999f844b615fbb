/** An order service that uses the outbox, and a story to show what that changes. */
@NullMarked
package dev.scsoutbox.demo;

import org.jspecify.annotations.NullMarked;
