/** The outbox in MongoDB. */
@NullMarked
package dev.scsoutbox.mongodb;

import org.jspecify.annotations.NullMarked;
