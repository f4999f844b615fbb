package dev.scsoutbox.benchmark;

import static org.awaitility.Awaitility.await;

import dev.scsoutbox.fixtures.AppProcess;
import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.servers.SqlServer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.springframework.cloud.stream.function.StreamBridge;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.Assert;

/** How long the relay takes when something is in its way. */
final class Troubles {
    private static final String BY_KEY = "scs-outbox.publishing.grouping-strategy=KAFKA_MESSAGE_KEY";

    private Troubles() {}

    /** A compacted topic refuses a record without a key. */
    static Row refusal(Servers servers) {
        return Row.of(
                "3,000 messages, with the broker 20 ms away",
                "milliseconds",
                Stream.of(false, true)
                        .map(refused -> new Row.Entry(refused ? "one is refused" : "none is refused", warmUp -> {
                            try (Topics topics = new Topics(servers)) {
                                topics.create(1);
                                servers.kafka().configureTopic(topics.destination(0), "cleanup.policy", "compact");
                                try (Application application = new Application(
                                        SqlStore.on(SqlServer.POSTGRESQL),
                                        topics,
                                        List.of(BY_KEY, topics.at(Duration.ofMillis(20))))) {
                                    application.fill(Workload.of(1500));
                                    if (refused) {
                                        application
                                                .bean(TransactionTemplate.class)
                                                .executeWithoutResult(status -> application
                                                        .bean(StreamBridge.class)
                                                        .send(topics.destination(0), new byte[1]));
                                    }
                                    application.fill(Workload.of(1500));
                                    AtomicInteger arrived = new AtomicInteger();
                                    return millis(application::resume, () -> {
                                        topics.read(value -> arrived.incrementAndGet());
                                        return arrived.get() == 3000;
                                    });
                                }
                            }
                        }))
                        .toArray(Row.Entry[]::new));
    }

    static Row heldKeys(Servers servers) {
        int keys = 10_000;
        return Row.of(
                "10,000 held keys, from the moment that their cause is mended",
                "milliseconds",
                new Row.Entry("scs-outbox", warmUp -> {
                    SqlStore store = SqlStore.on(SqlServer.POSTGRESQL);
                    try (Topics topics = new Topics(servers)) {
                        topics.create(1);
                        servers.kafka().configureTopic(topics.destination(0), "max.message.bytes", "200");
                        try (Application application = new Application(store, topics, List.of(BY_KEY))) {
                            Workload workload =
                                    Workload.of(warmUp ? keys / 10 : keys).withKeys(keys);
                            application.fill(workload);
                            application.resume();
                            await().atMost(Duration.ofMinutes(10)).until(() -> store.holds() == workload.messages());
                            return millis(
                                    () -> servers.kafka()
                                            .configureTopic(topics.destination(0), "max.message.bytes", "1000000"),
                                    () -> topics.size() == workload.messages());
                        }
                    }
                }));
    }

    static Row manyDestinations(Servers servers) {
        return Row.of(
                "2,000 destinations with meters, in 256 MB", "milliseconds", new Row.Entry("scs-outbox", warmUp -> {
                    int count = warmUp ? 20 : 2000;
                    SqlStore store = SqlStore.on(SqlServer.POSTGRESQL);
                    try (Topics topics = new Topics(servers)) {
                        topics.create(count);
                        List<String> settings = List.of(
                                "scs-outbox.metrics.enabled=true", "stream.dynamic-destination-cache-size=" + count);
                        try (Application filler = new Application(store, topics, settings);
                                AppProcess relay = Application.builder(store, topics, settings)
                                        .fork("-Xmx256m", "-Dbench.log=INFO", "-XX:+ExitOnOutOfMemoryError")
                                        .awaitStart()) {
                            filler.fill(Workload.of(10 * count).withKeys(count).withDestinations(count));
                            AtomicInteger lines = new AtomicInteger();
                            relay.readReports(line -> lines.incrementAndGet() < 0);
                            double millis = millis(() -> relay.tell("resume"), () -> {
                                relay.requireAlive();
                                return store.pending() == 0;
                            });
                            Assert.state(topics.size() == 10L * count, "Not all messages arrived");
                            System.out.printf("(%d log lines) ", lines.get());
                            return millis;
                        }
                    }
                }));
    }

    private static double millis(Runnable start, Callable<Boolean> done) {
        long begin = System.nanoTime();
        start.run();
        await().atMost(Duration.ofMinutes(10))
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(10))
                .until(done);
        return (System.nanoTime() - begin) / 1e6;
    }
}
