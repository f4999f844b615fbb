/** What the engines share with their callers. */
@NullMarked
package dev.scsoutbox.internal.serialization;

import org.jspecify.annotations.NullMarked;
