package dev.scsoutbox.benchmark;

import static org.awaitility.Awaitility.await;

import dev.scsoutbox.fixtures.SqlStore;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.LongSupplier;
import org.springframework.util.function.ThrowingFunction;

/** What an application with an empty outbox costs at default settings, from the processes' own clocks. */
final class Idling {

    private static final Duration TIME = Duration.ofSeconds(30);

    private Idling() {}

    static Row row(Servers servers, int scheduled) {
        return Row.of(
                "processor time of the library's threads and their connections",
                "microseconds a second",
                entry("nothing scheduled", servers, 0),
                entry("a million scheduled", servers, scheduled));
    }

    private static Row.Entry entry(String name, Servers servers, int scheduled) {
        return new Row.Entry(name, warmUp -> {
            SqlStore store =
                    (SqlStore) Scheduling.withLater(warmUp ? 0 : scheduled).get();
            try (Topics topics = new Topics(servers);
                    Application ignored =
                            new Application(store, topics, List.of("scs-outbox.publishing.paused=false"))) {
                LongSupplier used = () -> libraryNanos() + serverNanos(store);
                long before = await().pollDelay(Duration.ofSeconds(6)).until(used::getAsLong, any -> true);
                return (await().pollDelay(TIME).atMost(TIME.multipliedBy(2)).until(used::getAsLong, any -> true)
                                - before)
                        / 1e3
                        / TIME.toSeconds();
            }
        });
    }

    private static long libraryNanos() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("scs-outbox-"))
                .mapToLong(thread -> ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId()))
                .sum();
    }

    /** Linux gives a process's time on a processor in nanoseconds. */
    private static long serverNanos(SqlStore store) {
        return store
                .jdbc()
                .queryForList(
                        "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND backend_type = 'client backend' AND pid <> pg_backend_pid()",
                        Integer.class)
                .stream()
                .map(ThrowingFunction.of(pid -> Files.readString(Path.of("/proc/" + pid + "/schedstat"))))
                .mapToLong(times -> Long.parseLong(times.split(" ", 2)[0]))
                .sum();
    }
}
