/** Settings and wiring that the library's modules share. Applications don't use these types. */
@NullMarked
package dev.scsoutbox.internal.config;

import org.jspecify.annotations.NullMarked;
