package dev.scsoutbox.store;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where the relay has work.
 *
 * @param pending the destinations that have messages, set aside or not
 * @param held the destinations that have holds
 * @param paused the destinations that an operator has paused, perhaps {@link #ALL}
 * @param claimant the relay that made the latest claim
 */
public record Backlog(
        Set<String> pending,
        Set<String> held,
        Set<String> paused,
        @Nullable String claimant) {

    /** Stands for every destination. */
    public static final String ALL = "*";

    /** Whether an operator has paused it, by its name or with all others. */
    public boolean isPaused(String destination) {
        return paused.contains(destination) || paused.contains(ALL);
    }
}
