/** Acknowledged sends through the Kafka binder. */
@NullMarked
package dev.scsoutbox.kafka;

import org.jspecify.annotations.NullMarked;
