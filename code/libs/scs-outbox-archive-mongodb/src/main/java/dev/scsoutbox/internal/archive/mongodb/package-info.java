/** The archive in MongoDB. */
@NullMarked
package dev.scsoutbox.internal.archive.mongodb;

import org.jspecify.annotations.NullMarked;
