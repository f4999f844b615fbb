package dev.scsoutbox.benchmark;

import static org.awaitility.Awaitility.await;

import dev.scsoutbox.servers.SqlServer;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import org.springframework.util.StringUtils;

/** What an application with an empty outbox costs, from PostgreSQL's own log and the threads' own clocks. */
final class Idling {

    private static final Duration TIME = Duration.ofSeconds(2);

    private Idling() {}

    static Row row(Servers servers) {
        double[] cpu = new double[1];
        return Row.of(
                "an idle poll",
                "statements and milliseconds",
                new Row.Entry("statements, with BEGIN and COMMIT", warmUp -> {
                    try (Application application = Application.idle(
                            servers,
                            List.of(
                                    "scs-outbox.publishing.paused=false",
                                    "scs-outbox.publishing.scheduler.fixed-rate=100",
                                    "spring.datasource.hikari.connection-init-sql=SET log_statement = 'all'"))) {
                        await().pollDelay(TIME.dividedBy(2)).until(() -> application.isDrained());
                        int from = SqlServer.POSTGRESQL.log().length();
                        long before = libraryCpuNanos();
                        String log = await().pollDelay(TIME)
                                .until(
                                        SqlServer.POSTGRESQL::log,
                                        text -> text.strip().endsWith("COMMIT"))
                                .substring(from);
                        int polls = StringUtils.countOccurrencesOf(log, "'pending'");
                        cpu[0] = (libraryCpuNanos() - before) / 1e6 / polls;
                        return log.lines()
                                        .filter(line -> line.contains(" LOG: "))
                                        .count()
                                / (double) polls;
                    }
                }),
                new Row.Entry("CPU time of the library's threads", warmUp -> cpu[0]));
    }

    private static long libraryCpuNanos() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("scs-outbox-"))
                .mapToLong(thread -> ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId()))
                .sum();
    }
}
