package dev.scsoutbox.internal.actuator;

/**
 * The answer to a change.
 *
 * @param count how many things it changed
 * @param message what happened, and anything that keeps it from having the effect that one would expect
 */
record Outcome(long count, String message) {}
