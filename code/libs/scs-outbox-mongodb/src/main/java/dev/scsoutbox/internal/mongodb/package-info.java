/** The outbox in MongoDB. */
@NullMarked
package dev.scsoutbox.internal.mongodb;

import org.jspecify.annotations.NullMarked;
