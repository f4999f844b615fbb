/** Acknowledged sends through the Kafka binder. */
@NullMarked
package dev.scsoutbox.internal.kafka;

import org.jspecify.annotations.NullMarked;
