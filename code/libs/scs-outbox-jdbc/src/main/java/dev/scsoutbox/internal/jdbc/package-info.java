/** The outbox in a SQL database. */
@NullMarked
package dev.scsoutbox.internal.jdbc;

import org.jspecify.annotations.NullMarked;
