/** Keeps a copy of each published message. */
@NullMarked
package dev.scsoutbox.publish.archive;

import org.jspecify.annotations.NullMarked;
