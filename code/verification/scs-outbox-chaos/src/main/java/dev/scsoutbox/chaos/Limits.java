package dev.scsoutbox.chaos;

import static org.awaitility.Awaitility.await;

import dev.scsoutbox.servers.KafkaBroker;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.util.Assert;

/** Large backlogs and many holds, on one instance with a heap of 256 MB, beside steady traffic that must keep moving. */
record Limits(Supplier<Site> sites, Depth depth) {

    private static final Duration MAX_LATENCY = Duration.ofSeconds(3);

    /** Returns how many faults were injected. */
    int run() {
        if (depth == Depth.STORE_ONLY) {
            return 0;
        }
        int divisor = depth == Depth.LONG ? 1 : 20;
        try (KafkaBroker frozen = new KafkaBroker();
                Cluster cluster = new Cluster(
                        sites.get(),
                        List.of(
                                "scs-outbox.publishing.after-commit=true",
                                "scs-outbox.publishing.grouping-strategy=KAFKA_MESSAGE_KEY",
                                "spring.cloud.stream.default-binder=kafka",
                                "spring.cloud.stream.binders.kafka.type=kafka",
                                "spring.cloud.stream.binders.frozen.type=kafka",
                                "spring.cloud.stream.binders.frozen.environment.spring.cloud.stream.kafka.binder.brokers="
                                        + frozen.address(),
                                "spring.cloud.stream.bindings.hanging.binder=frozen"))) {
            frozen.startProcess();
            frozen.signal("STOP");
            cluster.startBroker();
            Instance instance = cluster.startOneInstance();
            cluster.ledger().awaitFlow(Duration.ofSeconds(3));
            cluster.ledger().takeWorstLatency();
            Stats usual = measure(cluster, instance, "steady traffic alone");

            Backlog oneKey = new Backlog("one-key", 100_000 / divisor, 1, 20);
            Backlog manyKeys = new Backlog("many-keys", 10_000 / divisor, 10_000 / divisor, 3000);
            Stream.of(oneKey, manyKeys)
                    .forEach(backlog ->
                            cluster.broker().createTopic(backlog.topic(), 1, Map.of("max.message.bytes", "2000")));
            new Backlog("hanging", 1000, 1000, 20).add(cluster, number -> 0);
            oneKey.add(cluster, number -> number == 0 ? 3000 : 0);
            manyKeys.add(cluster, number -> 0);
            cluster.ledger().takeWorstLatency();
            await().atMost(Duration.ofMinutes(10))
                    .pollInterval(Duration.ofMillis(500))
                    .until(() -> cluster.store().setAside() == oneKey.messages() + manyKeys.messages());
            Stats held = measure(
                    cluster,
                    instance,
                    "a destination hangs, %,d rows behind a held key, %,d held keys"
                            .formatted(oneKey.messages(), manyKeys.keys()));
            Assert.state(
                    held.threads() <= usual.threads() + 15 && held.heapMegabytes() <= usual.heapMegabytes() + 40,
                    "Threads or heap have grown");

            for (Backlog backlog : List.of(oneKey, manyKeys)) {
                cluster.broker().configureTopic(backlog.topic(), "max.message.bytes", "1000000");
                backlog.awaitInOrder(cluster);
            }
            for (Backlog backlog : List.of(
                    new Backlog("large", 1000 / divisor, 10, 900_000),
                    new Backlog("small", 1_000_000 / divisor, 1000, 20))) {
                cluster.broker().createTopic(backlog.topic(), 4, Map.of());
                instance.process().terminate();
                backlog.add(cluster, number -> 0);
                instance = cluster.replace(instance);
                backlog.awaitInOrder(cluster);
                System.out.printf(
                        "  %,d messages of %,d bytes drained in order%n", backlog.messages(), backlog.bytes());
            }
            cluster.stopWriting();
            System.out.println("  " + cluster.ledger().check(Books.committed(cluster.store())));
            return 3;
        }
    }

    private static Stats measure(Cluster cluster, Instance instance, String situation) {
        cluster.ledger().awaitFlow(Duration.ofSeconds(3));
        Duration latency = cluster.ledger().takeWorstLatency();
        Stats stats = instance.afterCollecting();
        System.out.printf(
                "  %-72s worst latency %,d ms, %d threads, %d MB of heap%n",
                situation, latency.toMillis(), stats.threads(), stats.heapMegabytes());
        Assert.state(latency.compareTo(MAX_LATENCY) < 0, "The other destinations were delayed");
        Assert.state(!instance.hasLogged("failed and will try again"), "The relay has failed on a healthy store");
        return stats;
    }
}
