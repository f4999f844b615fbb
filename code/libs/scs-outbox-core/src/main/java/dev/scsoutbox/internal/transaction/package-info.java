/** Follows the application's transactions, and collects the messages of each. */
@NullMarked
package dev.scsoutbox.internal.transaction;

import org.jspecify.annotations.NullMarked;
