/** The archive in a SQL database. */
@NullMarked
package dev.scsoutbox.publish.archive.jdbc;

import org.jspecify.annotations.NullMarked;
