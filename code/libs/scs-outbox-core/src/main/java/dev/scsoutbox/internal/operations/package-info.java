/** What other modules contribute to operations, and take from them. */
@NullMarked
package dev.scsoutbox.internal.operations;

import org.jspecify.annotations.NullMarked;
