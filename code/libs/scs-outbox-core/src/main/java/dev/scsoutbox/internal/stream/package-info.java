/** Takes over Spring Cloud Stream's output bindings, and hands what is sent to them to capture. */
@NullMarked
package dev.scsoutbox.internal.stream;

import org.jspecify.annotations.NullMarked;
