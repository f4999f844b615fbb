package dev.scsoutbox.chaos;

import static org.awaitility.Awaitility.await;

import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.servers.KafkaBroker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.springframework.util.Assert;

/**
 * Three services in a row, each with a database of its own: orders, two instances of a stock service that consumes,
 * writes and sends, and a last consumer. Whichever is killed, each order takes effect exactly once in the other two.
 */
record Chain(Supplier<Site> sites, Depth depth, Random random) {

    /** Returns how many faults were injected. */
    int run() {
        if (depth == Depth.STORE_ONLY) {
            return 0;
        }
        Site stock = sites.get();
        Site last = sites.get();
        List<Instance> consumers = new ArrayList<>();
        try (Cluster orders = new Cluster(sites.get(), Schedule.BRISK)) {
            orders.startBroker();
            List<App.Builder> roles = Stream.of("stock", "stock", "last")
                    .map(role -> service(role, role.equals("stock") ? stock : last, orders.broker()))
                    .toList();
            roles.forEach(role -> consumers.add(new Instance(role)));
            orders.startOneInstance();
            consumers.forEach(Instance::awaitReady);

            int kills = depth == Depth.LONG ? 12 : 4;
            List<Integer> victims = IntStream.range(0, kills)
                    .mapToObj(number -> number % 4)
                    .collect(Collectors.toCollection(ArrayList::new));
            Collections.shuffle(victims, random);
            for (int victim : victims) {
                // A burst keeps every service busy, so that the kill meets work in progress.
                orders.instances().get(0).process().tell("burst 200");
                Site watched = victim == 2 ? last : stock;
                int before = Books.effects(watched.store()).size();
                await().pollInterval(Duration.ofMillis(50))
                        .until(() -> Books.effects(watched.store()).size() > before + 20);
                if (victim == 3) {
                    orders.instances().get(0).close();
                    orders.replace(orders.instances().get(0));
                } else {
                    consumers.get(victim).close();
                    consumers.set(victim, new Instance(roles.get(victim)).awaitReady());
                }
                System.out.println("  kill -9 of "
                        + List.of("a stock service", "a stock service", "the last consumer", "the order service")
                                .get(victim));
            }

            orders.stopWriting();
            List<String> expected = Books.committed(orders.store()).stream()
                    .flatMap(transaction -> LongStream.range(0, transaction.count())
                            .mapToObj(back -> transaction.id() + "/" + (transaction.last() - back)))
                    .sorted()
                    .toList();
            await().atMost(Duration.ofMinutes(5))
                    .pollInterval(Duration.ofMillis(300))
                    .until(() -> Set.copyOf(Books.effects(last.store())).size() >= expected.size());
            for (Site site : List.of(stock, last)) {
                Assert.state(
                        Books.effects(site.store()).stream().sorted().toList().equals(expected),
                        "An order did not take effect exactly once");
            }
            System.out.printf(
                    "  %,d orders each changed the stock once, and were seen once at the end.%n", expected.size());
            return kills;
        } finally {
            consumers.forEach(Instance::close);
            Stream.of(stock, last).forEach(site -> site.proxy().close());
        }
    }

    private static App.Builder service(String role, Site site, KafkaBroker broker) {
        String stream = "spring.cloud.stream.";
        return site.app(Schedule.BRISK)
                .with(
                        "scs-outbox.inbox.enabled=true",
                        "scs-outbox.inbox.missing-id=fail",
                        "spring.cloud.function.definition=" + role,
                        stream + "default.group=" + role,
                        stream + "bindings.stock-in-0.destination=" + String.join(",", Books.TOPICS),
                        stream + "bindings.stock-out-0.destination=reserved",
                        stream + "bindings.last-in-0.destination=reserved",
                        stream + "kafka.binder.brokers=" + broker.address(),
                        stream + "kafka.binder.consumer-properties.session.timeout.ms=6000",
                        stream + "kafka.binder.consumer-properties.heartbeat.interval.ms=500");
    }
}
