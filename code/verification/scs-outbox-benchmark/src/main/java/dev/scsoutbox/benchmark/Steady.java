package dev.scsoutbox.benchmark;

import static java.util.Objects.requireNonNull;

import dev.scsoutbox.fixtures.Proxy;
import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.servers.SqlServer;
import dev.scsoutbox.servers.TopicReader;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.Assert;

/** The median time from the start of a commit to a consumer, under steady traffic in hard conditions. */
final class Steady {
    private Steady() {}

    /** What a stretch of traffic has shown. */
    private record Period(double medianMillis, double databaseMillisASecond) {}

    static Row atADistance(Servers servers) {
        return Row.of(
                "median from commit to consumer, at 50 a second over 50 topics",
                "milliseconds",
                Stream.of(0, 2, 20)
                        .map(millis -> new Row.Entry("database " + millis + " ms away", warmUp -> {
                            SqlStore store = SqlStore.on(SqlServer.POSTGRESQL);
                            return run(
                                            servers,
                                            store,
                                            Duration.ofMillis(millis),
                                            Workload.of(500).withDestinations(50),
                                            1,
                                            50)
                                    .get(1)
                                    .medianMillis();
                        }))
                        .toArray(Row.Entry[]::new));
    }

    static Row behindASnapshot(Servers servers, Duration time) {
        List<Period> periods = new ArrayList<>();
        return Row.of(
                "2,000 a second for " + time.toSeconds() + " seconds with an old snapshot open",
                "milliseconds",
                new Row.Entry("latency at the start", warmUp -> {
                    SqlStore store = SqlStore.on(SqlServer.POSTGRESQL);
                    // Dropping the database ends this connection.
                    new JdbcTemplate(store.connect()).execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
                    periods.clear();
                    periods.addAll(run(
                            servers,
                            store,
                            Duration.ZERO,
                            Workload.of(2000 * (warmUp ? 10 : (int) time.toSeconds())),
                            20,
                            100));
                    return periods.get(0).medianMillis();
                }),
                new Row.Entry("latency at the end", warmUp -> periods.get(1).medianMillis()),
                new Row.Entry(
                        "database time a second, start",
                        warmUp -> periods.get(0).databaseMillisASecond()),
                new Row.Entry(
                        "database time a second, end", warmUp -> periods.get(1).databaseMillisASecond()));
    }

    /** Returns the first and the last stretch, each of ten seconds or half the messages. */
    private static List<Period> run(
            Servers servers, SqlStore store, Duration distance, Workload workload, int sends, int commitsASecond) {
        int stretch = Math.min(workload.messages() / 2, 10 * sends * commitsASecond);
        AtomicLongArray times = new AtomicLongArray(workload.messages());
        long[] latencies = new long[workload.messages()];
        Map<Integer, Double> busy = new HashMap<>();
        ScheduledExecutorService writers = Executors.newScheduledThreadPool(4);
        try (Topics topics = new Topics(servers);
                Proxy proxy = store.newProxy()) {
            topics.create(workload.destinations());
            try (Application application = new Application(
                            store,
                            topics,
                            List.of("scs-outbox.publishing.paused=false", "stream.dynamic-destination-cache-size=100"),
                            builder -> store.configure(builder, distance.isZero() ? url -> url : proxy::inFrontOf));
                    TopicReader reader = topics.newReader()) {
                proxy.delay(distance);
                AtomicInteger next = new AtomicInteger();
                Runnable commit =
                        () -> application.bean(TransactionTemplate.class).executeWithoutResult(status -> {
                            int first = next.getAndAdd(sends);
                            IntStream.range(first, first + sends).forEach(number -> application.send(workload, number));
                            IntStream.range(first, first + sends)
                                    .forEach(number -> times.set(number, System.nanoTime()));
                        });
                List<Future<?>> commits = IntStream.range(0, workload.messages() / sends)
                        .<Future<?>>mapToObj(number ->
                                writers.schedule(commit, number * 1_000_000L / commitsASecond, TimeUnit.MICROSECONDS))
                        .toList();
                AtomicInteger arrived = new AtomicInteger();
                Set<Integer> marks =
                        new HashSet<>(List.of(1, stretch, workload.messages() - stretch, workload.messages()));
                long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(commits.size() / commitsASecond + 60);
                while (arrived.get() < workload.messages()) {
                    Assert.state(System.nanoTime() < end, "Not all messages arrived");
                    reader.poll(record -> {
                        int number = ByteBuffer.wrap(record.value()).getInt();
                        latencies[number] = System.nanoTime() - times.get(number);
                        if (marks.contains(arrived.incrementAndGet())) {
                            busy.put(
                                    arrived.get(),
                                    store.jdbc()
                                            .queryForObject(
                                                    "SELECT active_time FROM pg_stat_database WHERE datname = current_database()",
                                                    Double.class));
                        }
                    });
                }
            }
        } finally {
            writers.shutdownNow();
        }
        return IntStream.of(0, workload.messages() - stretch)
                .mapToObj(from -> new Period(
                        Arrays.stream(latencies, from, from + stretch).sorted().toArray()[stretch / 2] / 1e6,
                        (requireNonNull(busy.get(from + stretch)) - requireNonNull(busy.get(Math.max(1, from))))
                                * sends
                                * commitsASecond
                                / stretch))
                .toList();
    }
}
