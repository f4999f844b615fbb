/** The archive in MongoDB. */
@NullMarked
package dev.scsoutbox.publish.archive.mongodb;

import org.jspecify.annotations.NullMarked;
