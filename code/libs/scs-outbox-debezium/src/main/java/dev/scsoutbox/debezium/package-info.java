/** The Kafka Connect plug-in for CDC. */
@NullMarked
package dev.scsoutbox.debezium;

import org.jspecify.annotations.NullMarked;
