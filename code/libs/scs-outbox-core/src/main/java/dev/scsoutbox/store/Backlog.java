package dev.scsoutbox.store;

import java.util.Set;

/**
 * Where the relay has work.
 *
 * @param pending the destinations that have messages, marked or not
 * @param held the destinations that have holds
 */
public record Backlog(Set<String> pending, Set<String> held) {}
