/** What the built-in stores have beyond the public contract. */
@NullMarked
package dev.scsoutbox.internal.store;

import org.jspecify.annotations.NullMarked;
