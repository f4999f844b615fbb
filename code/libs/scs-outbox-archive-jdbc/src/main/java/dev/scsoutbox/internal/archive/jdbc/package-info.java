/** The archive in a SQL database. */
@NullMarked
package dev.scsoutbox.internal.archive.jdbc;

import org.jspecify.annotations.NullMarked;
