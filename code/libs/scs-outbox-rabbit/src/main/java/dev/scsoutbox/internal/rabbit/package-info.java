/** Confirmed sends for the RabbitMQ binder. */
@NullMarked
package dev.scsoutbox.internal.rabbit;

import org.jspecify.annotations.NullMarked;
