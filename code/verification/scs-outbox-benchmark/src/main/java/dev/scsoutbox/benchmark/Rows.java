package dev.scsoutbox.benchmark;

import dev.scsoutbox.servers.SqlServer;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;

/** What the benchmark measures. */
final class Rows {

    private static final String RATE = "messages a second";
    private static final String ARCHIVE = "scs-outbox.publishing.archive.enabled=true";
    private static final String METRICS = "scs-outbox.metrics.enabled=true";
    private static final String BY_KEY = "scs-outbox.publishing.grouping-strategy=KAFKA_MESSAGE_KEY";

    private Rows() {}

    static Map<String, Row> all(Servers servers, double scale) {
        Workload million = Workload.of((int) (1_000_000 * scale));
        Workload usual = Workload.of((int) (300_000 * scale));
        Supplier<BacklogStore> postgres = () -> new SqlBacklog(SqlServer.POSTGRESQL);
        Drains kafka = new Drains(() -> new Topics(servers.kafka()));
        Map<String, Row> rows = new LinkedHashMap<>();

        rows.put(
                "drain",
                Row.of(
                        "a million messages from PostgreSQL",
                        RATE,
                        kafka.of("bare loop", million, new BareLoop(postgres)),
                        kafka.of("scs-outbox", million, new Outbox(postgres))));
        Map<String, Supplier<BacklogStore>> stores = new LinkedHashMap<>();
        stores.put("MariaDB", () -> new SqlBacklog(SqlServer.MARIADB));
        stores.put("MySQL", () -> new SqlBacklog(SqlServer.MYSQL));
        stores.put("MongoDB", MongoBacklog::new);
        Workload smaller = Workload.of(usual.messages() / 2);
        stores.forEach((name, store) -> rows.put(
                name.toLowerCase(Locale.ROOT),
                Row.of(
                        "from " + name,
                        RATE,
                        kafka.of("bare loop", smaller, new BareLoop(store)),
                        kafka.of("scs-outbox", smaller, new Outbox(store)))));
        rows.put(
                "features",
                Row.of(
                        "with features on",
                        RATE,
                        kafka.of("neither", usual, new Outbox(postgres)),
                        kafka.of("archive", usual, new Outbox(postgres, ARCHIVE)),
                        kafka.of("metrics", usual, new Outbox(postgres, METRICS))));
        Drains rabbit = new Drains(() -> new Queues(servers.rabbit()));
        rows.put(
                "rabbitmq",
                Row.of(
                        "to RabbitMQ",
                        RATE,
                        rabbit.of(
                                "one confirmed send at a time",
                                Workload.of(usual.messages() / 100),
                                new ConfirmLoop(servers::rabbit)),
                        rabbit.of("scs-outbox, one group", Workload.of(usual.messages() / 100), new Outbox(postgres)),
                        rabbit.of(
                                "scs-outbox, 1,000 groups",
                                Workload.of(usual.messages() / 10),
                                new Outbox(postgres, BY_KEY))));
        rows.put("scrape", Scrapes.row(postgres, servers, million));
        return rows;
    }
}
