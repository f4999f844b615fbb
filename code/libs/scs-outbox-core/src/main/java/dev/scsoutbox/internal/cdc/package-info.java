/** What publishing by a connector means for the rest of the library. The store that it reads has the other half. */
@NullMarked
package dev.scsoutbox.internal.cdc;

import org.jspecify.annotations.NullMarked;
