package dev.scsoutbox.chaos;

import static java.util.Objects.requireNonNull;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.springframework.util.Assert;

/** Three instances at default settings share 30 busy outboxes, through a kill and a replacement. */
final class Spread {

    static final int TENANTS = 30;

    private Spread() {}

    /** Returns how many faults were injected. */
    static int run(Random random) {
        try (Cluster cluster = new Cluster(Site.ofTenants(TENANTS), List.of())) {
            Faults faults = Faults.withDefaultPages(cluster, random);
            cluster.startBroker();
            faults.inject("one instance has all leases, and two more start", 0, () -> {
                cluster.startOneInstance();
                cluster.startInstances(2);
                return awaitSpread(cluster.instances());
            });
            Instance victim = cluster.instances().get(random.nextInt(3));
            faults.inject("kill -9 of one", 2000, () -> {
                long start = System.nanoTime();
                victim.close();
                cluster.ledger().awaitEveryAccount(Duration.ofSeconds(20));
                return "all flow after %.1f s".formatted((System.nanoTime() - start) / 1e9);
            });
            faults.inject("its replacement starts", 0, () -> {
                cluster.replace(victim);
                return awaitSpread(cluster.instances());
            });
            return faults.finish();
        }
    }

    /** Waits for about a third of the leases on each instance, and then counts what each publishes. */
    private static String awaitSpread(List<Instance> instances) {
        long start = System.nanoTime();
        await().until(() -> instances.stream()
                .allMatch(instance -> Math.abs(instance.stats().leases() - TENANTS / 3) <= 1));
        double seconds = (System.nanoTime() - start) / 1e9;
        Map<Instance, Long> before = instances.stream()
                .collect(Collectors.toMap(
                        instance -> instance, instance -> instance.stats().published()));
        Supplier<List<Long>> published = () -> instances.stream()
                .map(instance -> instance.stats().published() - requireNonNull(before.get(instance)))
                .toList();
        List<Long> counts = await().until(
                        published::get,
                        each -> each.stream().mapToLong(Long::longValue).sum() > 2000);
        Assert.state(2 * Collections.min(counts) > Collections.max(counts), () -> "The instances published " + counts);
        return "spread after %.1f s; they then published %s".formatted(seconds, counts);
    }
}
