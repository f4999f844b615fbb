/** The readable form of an archived payload. */
@NullMarked
package dev.scsoutbox.publish.archive.json;

import org.jspecify.annotations.NullMarked;
