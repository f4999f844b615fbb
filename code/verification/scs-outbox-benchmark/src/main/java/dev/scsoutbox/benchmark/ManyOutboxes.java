package dev.scsoutbox.benchmark;

import static org.awaitility.Awaitility.await;

import dev.scsoutbox.fixtures.App;
import dev.scsoutbox.fixtures.AppProcess;
import dev.scsoutbox.fixtures.Tenants;
import dev.scsoutbox.internal.outbox.Outboxes;
import dev.scsoutbox.internal.relay.LocalRelay;
import dev.scsoutbox.servers.SqlDatabase;
import dev.scsoutbox.servers.SqlServer;
import dev.scsoutbox.servers.TopicReader;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

/** An instance with a heap of 256 MB that commits in one of its outboxes, while the others are idle. */
final class ManyOutboxes {

    private static final int COMMITS = 1500;
    private static final String REPORT = "Idle: ";

    private ManyOutboxes() {}

    static Row row(Servers servers) {
        Supplier<SqlServer.Apart> server =
                servers.lazily(() -> SqlServer.POSTGRESQL.startApart("-c max_connections=900"));
        Map<Integer, String> urls = new HashMap<>();
        return Row.of(
                "median from commit to consumer, in one outbox of many",
                "milliseconds",
                Stream.of(1, 200)
                        .map(count -> new Row.Entry(
                                count + " in the instance",
                                warmUp -> measure(
                                        servers,
                                        IntStream.range(0, warmUp ? 1 : count)
                                                .mapToObj(number -> urls.computeIfAbsent(
                                                        number,
                                                        absent -> create(
                                                                server.get().database(), absent)))
                                                .toList(),
                                        warmUp ? 200 : COMMITS)))
                        .toArray(Row.Entry[]::new));
    }

    private static String create(SqlDatabase server, int number) {
        server.jdbc().execute("CREATE DATABASE t" + number);
        return server.url().replace("apart", "t" + number);
    }

    private static double measure(Servers servers, List<String> urls, int commits) {
        try (Topics topics = new Topics(servers)) {
            topics.create(1);
            App.Builder builder = Tenants.configure(new App.Builder(), urls)
                    .source(Writer.class)
                    .with(topics.properties())
                    .with("spring.application.name=bench");
            try (AppProcess process = builder.fork("-Xmx256m", "-XX:+ExitOnOutOfMemoryError")
                            .awaitStart();
                    TopicReader reader = topics.newReader()) {
                CompletableFuture<String> report = new CompletableFuture<>();
                process.readReports(line -> line.startsWith(REPORT) && report.complete(line));
                process.tell(topics.destination(0) + " " + commits);
                List<Long> latencies = new ArrayList<>();
                while (latencies.size() < commits) {
                    process.requireAlive();
                    reader.poll(record -> latencies.add(
                            micros() - ByteBuffer.wrap(record.value()).getLong()));
                }
                System.out.printf("(%s) ", report.join());
                return latencies.stream().skip(commits / 3).sorted().toList().get(commits / 3) / 1e3;
            }
        }
    }

    private static long micros() {
        return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
    }

    /** Commits a hundred times a second, and then says what the instance uses while it is idle. */
    static final class Writer {
        @Bean
        App.Listener writer(ConfigurableApplicationContext context) {
            App app = new App(context);
            return line -> {
                String[] parts = line.split(" ", 2);
                Outboxes outboxes = app.bean(Outboxes.class);
                await().atMost(Duration.ofMinutes(2))
                        .until(() -> outboxes.problems().isEmpty());
                for (int left = Integer.parseInt(parts[1]); left > 0; left--) {
                    app.commit(
                            parts[0], ByteBuffer.allocate(256).putLong(micros()).array());
                    LockSupport.parkNanos(10_000_000);
                }
                await().until(() -> app.bean(Tenants.class).connectionsInUse() == 0
                        && outboxes.all().stream().noneMatch(app.bean(LocalRelay.class)::isActive));
                System.gc();
                System.out.printf(
                        "%s%d outboxes, %d threads of the library's, %d connections in use, %d MB%n",
                        REPORT,
                        outboxes.all().size(),
                        Thread.getAllStackTraces().keySet().stream()
                                .filter(thread -> thread.getName().startsWith("scs-outbox-"))
                                .count(),
                        app.bean(Tenants.class).connectionsInUse(),
                        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 20);
            };
        }
    }
}
