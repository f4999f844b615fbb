package dev.scsoutbox.internal.jdbc;

/**
 * The full names of the outbox's tables, as start-up found them. A connection that has since moved to a tenant's schema
 * still reaches these.
 *
 * @param lock ShedLock's table
 */
record Tables(String messages, String holds, String state, String dead, String scheduled, String lock) {}
