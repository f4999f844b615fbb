/** The library's threads. */
@NullMarked
package dev.scsoutbox.internal.threads;

import org.jspecify.annotations.NullMarked;
