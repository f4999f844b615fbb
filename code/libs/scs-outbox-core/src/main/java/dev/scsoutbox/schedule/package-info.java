/** Messages that are sent later, and can be cancelled until then. */
@NullMarked
package dev.scsoutbox.schedule;

import org.jspecify.annotations.NullMarked;
