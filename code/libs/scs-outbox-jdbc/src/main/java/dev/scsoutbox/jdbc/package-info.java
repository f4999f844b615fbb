/** The outbox in a SQL database. */
@NullMarked
package dev.scsoutbox.jdbc;

import org.jspecify.annotations.NullMarked;
