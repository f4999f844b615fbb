/** Confirmed sends for the RabbitMQ binder. */
@NullMarked
package dev.scsoutbox.rabbit;

import org.jspecify.annotations.NullMarked;
