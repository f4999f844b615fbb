/** Measures the outbox beside a bare loop, on servers that it starts. */
@NullMarked
package dev.scsoutbox.benchmark;

import org.jspecify.annotations.NullMarked;
