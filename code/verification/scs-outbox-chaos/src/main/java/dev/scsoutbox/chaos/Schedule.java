package dev.scsoutbox.chaos;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Which faults a store meets, and in which order. */
record Schedule(Supplier<Site> sites, Depth depth, Random random, boolean exactlyOnce) {

    private static final int RANDOM_FAULTS = 40;

    /** A short lease and frequent hand-overs, so that many faults fit into a run. */
    static final List<String> BRISK = List.of(
            "scs-outbox.publishing.after-commit=true",
            "scs-outbox.publishing.batch-size=100",
            "scs-outbox.publishing.retry.initial-delay=200ms",
            "scs-outbox.publishing.retry.max-delay=1s",
            "scs-outbox.publishing.scheduler.fixed-rate=500",
            "scs-outbox.publishing.scheduler.lease=3s",
            "scs-outbox.publishing.scheduler.lock-at-most-for=4s");

    /** Transactions time out soon, so that an outage can outlast them. */
    private static final List<String> EXACTLY_ONCE =
            List.of("scs-outbox.kafka.exactly-once=*", "kafka.binder.producer-properties.transaction.timeout.ms=8000");

    /** Returns how many faults were injected. */
    int run() {
        return (depth == Depth.STORE_ONLY ? 0 : atDefaultSettings()) + briskly();
    }

    private Cluster cluster(List<String> settings) {
        Cluster cluster = new Cluster(
                sites.get(),
                Stream.concat(settings.stream(), exactlyOnce ? EXACTLY_ONCE.stream() : Stream.empty())
                        .toList());
        cluster.broker()
                .with("transactional.id.expiration.ms", "20000")
                .with("offsets.retention.minutes", "1")
                .with("offsets.retention.check.interval.ms", "1000")
                .with("transaction.abort.timed.out.transaction.cleanup.interval.ms", "1000")
                .with("transaction.remove.expired.transaction.cleanup.interval.ms", "1000");
        return cluster;
    }

    private int atDefaultSettings() {
        System.out.println("At default settings:");
        try (Cluster cluster = cluster(List.of())) {
            Faults faults = Faults.withDefaultPages(cluster, random);
            faults.startWithoutABroker();
            faults.killThePublisher(Duration.ofSeconds(20));
            faults.terminateThePublisher(Duration.ofSeconds(8));
            if (depth == Depth.LONG) {
                faults.killTheBroker(Duration.ofSeconds(30));
            }
            return faults.finish();
        }
    }

    private int briskly() {
        System.out.println("With a lease of 3 seconds:");
        try (Cluster cluster = cluster(BRISK)) {
            Faults faults = Faults.withPagesOf(100, cluster, random);
            faults.killDuringTheUpgrade(depth == Depth.LONG ? 50_000 : 10_000);
            List<Runnable> kinds = new ArrayList<>(List.of(
                    () -> faults.killThePublisher(Duration.ofSeconds(20)),
                    faults::freezeThePublisher,
                    faults::restartTheDatabase,
                    faults::deleteTheLock));
            if (depth != Depth.STORE_ONLY) {
                kinds.addAll(List.of(() -> faults.killTheBroker(Duration.ofSeconds(2)), faults::freezeTheBroker));
                faults.restartEveryInstance();
            }
            kinds.forEach(Runnable::run);
            cluster.site().steps().forEach((step, text) -> {
                for (boolean after : depth == Depth.LONG ? List.of(false, true) : List.of(random.nextBoolean())) {
                    faults.cutAConnection(step, text, after);
                }
            });
            kinds.addAll(
                    List.of(faults::freezeThePublisher, () -> faults.terminateThePublisher(Duration.ofSeconds(8))));
            if (exactlyOnce) {
                faults.freezeEveryInstance(Duration.ofSeconds(65));
            }
            for (int i = 0; depth == Depth.LONG && !exactlyOnce && i < RANDOM_FAULTS; i++) {
                kinds.get(random.nextInt(kinds.size())).run();
            }
            return faults.finish();
        }
    }
}
