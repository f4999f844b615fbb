/** The crash suite. */
@NullMarked
package dev.scsoutbox.chaos;

import org.jspecify.annotations.NullMarked;
