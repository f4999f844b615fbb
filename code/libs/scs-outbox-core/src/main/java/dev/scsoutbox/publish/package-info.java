/** The relay, which publishes stored messages, and the interfaces through which an application takes part. */
@NullMarked
package dev.scsoutbox.publish;

import org.jspecify.annotations.NullMarked;
