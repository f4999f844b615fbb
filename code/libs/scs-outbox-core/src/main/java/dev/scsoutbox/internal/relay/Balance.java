package dev.scsoutbox.internal.relay;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;

/**
 * Spreads the leases of busy outboxes over the instances. Instances know of each other only through the claims in those
 * outboxes. An instance that has at least two leases fewer than another asks that other to hand some over.
 */
final class Balance {

    private Balance() {}

    /**
     * Returns the outboxes whose leases this instance should ask for. {@code own} is how many leases it has, and
     * {@code claims} has the holder's claim for each outbox whose lease it wanted and did not get.
     */
    static <T> List<T> wishes(long own, Map<T, String> claims, Random random) {
        Map<String, List<T>> byHolder = claims.keySet().stream()
                .collect(Collectors.groupingBy(outbox -> Lease.instanceOf(requireNonNull(claims.get(outbox)))));
        List<T> most = new ArrayList<>(byHolder.values().stream()
                .max(Comparator.comparingInt(List::size))
                .orElse(List.of()));
        if (most.size() < own + 2) {
            return List.of();
        }
        long fair = (own + claims.size()) / (byHolder.size() + 1);
        // Another instance may be asking the same holder, so choose at random to avoid asking for the same leases.
        Collections.shuffle(most, random);
        return most.subList(0, (int) Math.max(1, Math.min(fair - own, most.size() - fair)));
    }
}
