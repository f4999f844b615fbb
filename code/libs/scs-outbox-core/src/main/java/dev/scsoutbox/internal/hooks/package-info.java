/** How the library reaches what frameworks keep to themselves. docs/adr/14 lists each such place. */
@NullMarked
package dev.scsoutbox.internal.hooks;

import org.jspecify.annotations.NullMarked;
