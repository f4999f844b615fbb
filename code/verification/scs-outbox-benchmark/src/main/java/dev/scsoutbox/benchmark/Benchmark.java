package dev.scsoutbox.benchmark;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.scsoutbox.servers.KafkaBroker;
import dev.scsoutbox.servers.SqlServer;
import dev.scsoutbox.servers.TopicReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToIntFunction;
import org.springframework.core.env.SimpleCommandLinePropertySource;
import org.springframework.util.Assert;

/** Lets the contenders take turns at draining a backlog, checks what arrives, and prints their rates. */
public final class Benchmark {

    private final KafkaBroker broker;
    private int topics;

    private Benchmark(KafkaBroker broker) {
        this.broker = broker;
    }

    public static void main(String[] args) {
        SimpleCommandLinePropertySource options = new SimpleCommandLinePropertySource(args);
        int runs = Integer.parseInt(requireNonNullElse(options.getProperty("runs"), "3"));
        int messages = Integer.parseInt(requireNonNullElse(options.getProperty("messages"), "200000"));
        try (KafkaBroker broker = new KafkaBroker().start()) {
            new Benchmark(broker)
                    .compare(
                            new Workload(messages, 256, 1000),
                            runs,
                            List.of(
                                    new BareLoop(SqlServer.POSTGRESQL, broker.address()),
                                    new Outbox(SqlServer.POSTGRESQL, broker.address())));
        }
    }

    private void compare(Workload workload, int runs, List<Contender> contenders) {
        Map<Contender, List<Double>> rates = new LinkedHashMap<>();
        for (int run = 0; run <= runs; run++) {
            for (Contender contender : contenders) {
                System.out.printf("%-8s %-12s", run == 0 ? "warm-up" : "run " + run, contender.name());
                double rate = measure(contender, workload);
                System.out.printf("%,10.0f messages a second%n", rate);
                if (run > 0) {
                    rates.computeIfAbsent(contender, key -> new ArrayList<>()).add(rate);
                }
            }
        }
        System.out.printf("%n%,d messages of %d bytes, PostgreSQL to Kafka%n", workload.messages(), workload.bytes());
        System.out.printf("%-12s %10s %22s %8s%n", "", "median", "range", "of loop");
        double ceiling = median(requireNonNull(rates.get(contenders.get(0))));
        rates.forEach((contender, measured) -> System.out.printf(
                "%-12s %,10.0f %,10.0f to %,8.0f %7.0f%%%n",
                contender.name(),
                median(measured),
                Collections.min(measured),
                Collections.max(measured),
                100 * median(measured) / ceiling));
    }

    private double measure(Contender contender, Workload workload) {
        String topic = "bench-" + ++topics;
        broker.createTopic(topic, 8, Map.of());
        long nanos;
        try (Contender.Drain drain = contender.prepare(workload, topic)) {
            long start = System.nanoTime();
            drain.run();
            nanos = System.nanoTime() - start;
        }
        ToIntFunction<byte[]> check = workload.newOrderCheck();
        AtomicInteger arrived = new AtomicInteger();
        try (TopicReader reader = new TopicReader(broker, topic)) {
            reader.readNew(record -> arrived.addAndGet(check.applyAsInt(record.value())));
        }
        Assert.state(arrived.get() == workload.messages(), () -> "Only " + arrived + " messages arrived");
        broker.deleteTopic(topic);
        return workload.messages() * 1e9 / nanos;
    }

    private static double median(List<Double> values) {
        List<Double> sorted = values.stream().sorted().toList();
        return (sorted.get(sorted.size() / 2) + sorted.get((sorted.size() - 1) / 2)) / 2;
    }
}
