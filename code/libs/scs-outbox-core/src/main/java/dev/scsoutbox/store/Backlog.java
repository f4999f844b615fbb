package dev.scsoutbox.store;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where the relay has work.
 *
 * @param pending the destinations that have messages, marked or not
 * @param held the destinations that have holds
 * @param claimant the relay that made the latest claim
 */
public record Backlog(
        Set<String> pending, Set<String> held, @Nullable String claimant) {}
