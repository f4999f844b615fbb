/**
 * What changes in the rest of the library when a CDC connector publishes. The other half of CDC is in the module of the
 * store that the connector reads.
 */
@NullMarked
package dev.scsoutbox.internal.cdc;

import org.jspecify.annotations.NullMarked;
