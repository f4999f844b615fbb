package dev.scsoutbox.benchmark;

import dev.scsoutbox.fixtures.MongoStore;
import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.fixtures.Store;
import dev.scsoutbox.servers.ConnectCluster;
import dev.scsoutbox.servers.SqlServer;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.springframework.util.ObjectUtils;

/** What the benchmark measures. Unless a row says otherwise: PostgreSQL to Kafka, 256 bytes, 1,000 keys. */
final class Rows {

    private static final String RATE = "messages a second";
    private static final String GROUPING = "scs-outbox.publishing.grouping-strategy=";
    private static final String EXACTLY_ONCE = "scs-outbox.kafka.exactly-once=*";
    private static final List<String> WORKER = List.of("-Xms1g", "-Xmx1g", "-XX:+UseG1GC");
    private static final Supplier<Store> POSTGRES = Rows::postgres;

    private final Map<String, Row> rows = new LinkedHashMap<>();
    private final Servers servers;
    private final Supplier<ConnectCluster> connect;
    private final Drains kafka;
    private final Workload million;
    private final Workload usual;

    private Rows(Servers servers, double scale) {
        this.servers = servers;
        this.connect = servers.lazily(() -> new ConnectCluster(servers.kafka(), WORKER).startWorkers(1));
        this.kafka = new Drains(() -> new Topics(servers));
        this.million = Workload.of((int) (1_000_000 * scale));
        this.usual = Workload.of((int) (300_000 * scale));
    }

    static Map<String, Row> all(Servers servers, double scale) {
        Rows rows = new Rows(servers, scale);
        rows.addBacklogs();
        rows.addBareLoops();
        rows.addTraffic();
        return rows.rows;
    }

    private void addBacklogs() {
        rows.put(
                "drain",
                Row.of(
                        "a million messages",
                        RATE,
                        kafka.of("Debezium", million, new Debezium(connect, Debezium.Mode.LOG)),
                        kafka.of("scs-outbox", million, new Outbox(POSTGRES)),
                        kafka.of(
                                "Namastack, 20,000 messages",
                                million.withMessages(million.messages() / 50),
                                new Namastack()),
                        kafka.of(
                                "Debezium's first snapshot",
                                million,
                                new Debezium(connect, Debezium.Mode.FIRST_SNAPSHOT)),
                        kafka.of("bare loop", million, new BareLoop(POSTGRES))));
        rows.put(
                "distance",
                Row.of(
                        "a million, with both servers away",
                        RATE,
                        kafka.of("nearby", million, new Outbox(POSTGRES)),
                        kafka.of(
                                "through the proxies alone",
                                million,
                                new Outbox(POSTGRES, Duration.ofNanos(1), List.of())),
                        kafka.of("2 ms", million, new Outbox(POSTGRES, Duration.ofMillis(2), List.of())),
                        kafka.of("20 ms", million, new Outbox(POSTGRES, Duration.ofMillis(20), List.of()))));
        Supplier<ConnectCluster> transactional = servers.lazily(
                () -> new ConnectCluster(servers.kafka(), WORKER).exactlyOnce().startWorkers(1));
        rows.put(
                "exactly-once",
                Row.of(
                        "a million, each once",
                        RATE,
                        kafka.of(
                                "Debezium, exactly once",
                                million,
                                new Debezium(transactional, Debezium.Mode.LOG_EXACTLY_ONCE)),
                        kafka.of("scs-outbox, exactly once", million, new Outbox(POSTGRES, EXACTLY_ONCE)),
                        kafka.of("scs-outbox, by default", million, new Outbox(POSTGRES))));
        Duration far = Duration.ofMillis(20);
        Workload sharded = million.withDestinations(8);
        Workload paged = sharded.withMessages(million.messages() / 5);
        List<String> smallPages = List.of("scs-outbox.publishing.batch-size=50");
        rows.put(
                "shards",
                Row.of(
                        "a million over 8 topics, with the databases 20 ms away",
                        RATE,
                        kafka.of("one outbox", sharded, new Shards(1, far, List.of())),
                        kafka.of("eight", sharded, new Shards(8, far, List.of()))));
        rows.put(
                "shards-paged",
                Row.of(
                        "the same with pages of 50, so that the distance is the limit and not the processor",
                        RATE,
                        kafka.of(
                                "one outbox, one topic",
                                paged.withDestinations(1).withMessages(paged.messages() / 8),
                                new Shards(1, far, smallPages)),
                        kafka.of("eight", paged, new Shards(8, far, smallPages))));
        Workload half = million.withMessages(million.messages() / 2);
        rows.put(
                "cdc",
                Row.of(
                        "half a million messages, through Connect",
                        RATE,
                        kafka.of("Debezium's own router", half, new Debezium(connect, Debezium.Mode.LOG)),
                        kafka.of("CDC mode, from the log", half, new Cdc(connect, true)),
                        kafka.of("CDC mode, from its snapshot", half, new Cdc(connect, false))));
        rows.put(
                "shapes",
                Row.of(
                        "other shapes and features",
                        RATE,
                        kafka.of("the usual", million, new Outbox(POSTGRES)),
                        kafka.of(
                                "pages of 5,000",
                                million,
                                new Outbox(POSTGRES, "scs-outbox.publishing.batch-size=5000")),
                        kafka.of("one hot key", million.withKeys(1), new Outbox(POSTGRES)),
                        kafka.of("50 destinations", million.withDestinations(50), new Outbox(POSTGRES)),
                        kafka.of("grouped by key", million, new Outbox(POSTGRES, GROUPING + "KAFKA_MESSAGE_KEY")),
                        kafka.of(
                                "grouped by a generator",
                                million,
                                new Outbox(POSTGRES, GROUPING + "CUSTOM_GROUPING_KEY")),
                        kafka.of(
                                "archive on",
                                million,
                                new Outbox(POSTGRES, "scs-outbox.publishing.archive.enabled=true")),
                        kafka.of("a ProducerListener", million, new Outbox(POSTGRES, "bench.listener=true")),
                        kafka.of("metrics on", million, new Outbox(POSTGRES, "scs-outbox.metrics.enabled=true")),
                        kafka.of(
                                "tracing on, 10% sampled",
                                million, new Outbox(POSTGRES, "scs-outbox.tracing.enabled=true"))));
        rows.put(
                "scheduled",
                Row.of(
                        "a million, beside scheduled messages",
                        RATE,
                        kafka.of("none scheduled", million, new Outbox(POSTGRES)),
                        kafka.of(
                                "a million for later", million, new Outbox(Scheduling.withLater(million.messages())))));
        Workload tenth = million.withMessages(million.messages() / 10);
        rows.put(
                "due",
                Row.of(
                        "100,000 messages",
                        RATE,
                        kafka.of("pending", tenth, new Outbox(POSTGRES)),
                        kafka.of("falling due together", tenth, Scheduling.dueTogether())));

        Workload third = usual.withMessages(usual.messages() / 3);
        rows.put(
                "retention",
                Row.of(
                        "with the archive on",
                        RATE,
                        kafka.of(
                                "no retention",
                                third,
                                new Outbox(POSTGRES, "scs-outbox.publishing.archive.enabled=true")),
                        kafka.of("a million rows expiring", third, new Expiring(million.messages()))));
        rows.put(
                "snapshot",
                Row.of(
                        "a million behind an old snapshot",
                        RATE,
                        kafka.of("none open", million, new Outbox(POSTGRES)),
                        kafka.of("one open", million, new OldSnapshot())));
        rows.put(
                "tenfold",
                Row.of(
                        "a larger backlog in the same heap",
                        RATE,
                        kafka.of("a million", million, new Outbox(POSTGRES)),
                        kafka.of("ten million", million.withMessages(10 * million.messages()), new Outbox(POSTGRES))));
        Drains rabbit = new Drains(() -> new Queues(servers.rabbit()));
        Workload few = usual.withMessages(usual.messages() / 100);
        rows.put(
                "rabbitmq",
                Row.of(
                        "to RabbitMQ",
                        RATE,
                        rabbit.of("one confirmed send at a time", few, new ConfirmLoop(servers::rabbit)),
                        rabbit.of("scs-outbox, one group", few, new Outbox(POSTGRES)),
                        rabbit.of(
                                "scs-outbox, 1,000 groups",
                                few.withMessages(10 * few.messages()),
                                new Outbox(POSTGRES, GROUPING + "KAFKA_MESSAGE_KEY"))));
    }

    private void addBareLoops() {
        // The outbox starts cold, so a shorter backlog would time its compilers.
        Workload half = million.withMessages(million.messages() / 2);
        besideABareLoop("mariadb", "from MariaDB", () -> SqlStore.on(SqlServer.MARIADB), half);
        besideABareLoop("mysql", "from MySQL", () -> SqlStore.on(SqlServer.MYSQL), half);
        besideABareLoop("mongodb", "from MongoDB", MongoStore::create, half);
        besideABareLoop(
                "10kb", "payloads of 10 KB", POSTGRES, usual.withBytes(10_000).withMessages(usual.messages() / 15));
        besideABareLoop(
                "500kb",
                "payloads of 500 KB",
                POSTGRES,
                usual.withBytes(500_000).withMessages(usual.messages() / 500));
        besideABareLoop("headers", "20 headers", POSTGRES, half.withHeaders(20));
        String[] local = {
            "stream.default.producer.use-native-encoding=true",
            "kafka.binder.producer-properties.value.serializer=" + AvroPayloads.class.getName()
        };
        String[] late = ObjectUtils.addObjectToArray(
                local, "scs-outbox.kafka.late-serializers=" + AvroPayloads.class.getName());
        rows.put(
                "avro",
                Row.of(
                        "native Avro",
                        RATE,
                        kafka.of("bytes", million, new Outbox(POSTGRES)),
                        kafka.of("with a local serializer", million.asAvro(), new Outbox(POSTGRES, local))));
        besideABareLoop("registry", "native Avro, serialized late as for a registry", POSTGRES, million.asAvro(), late);
    }

    private void besideABareLoop(
            String name, String description, Supplier<Store> stores, Workload workload, String... settings) {
        rows.put(
                name,
                Row.of(
                        description,
                        RATE,
                        kafka.of("bare loop", workload, new BareLoop(stores)),
                        kafka.of("scs-outbox", workload, new Outbox(stores, settings))));
    }

    private void addTraffic() {
        Traffic traffic = new Traffic(servers);
        rows.put(
                "latency",
                Row.of(
                        "p99 from commit to consumer, at 100 a second",
                        "milliseconds",
                        traffic.latency("Debezium", new Debezium(connect, Debezium.Mode.LOG)),
                        traffic.latency(
                                "Debezium, tuned for latency", new Debezium(connect, Debezium.Mode.LOG_FOR_LATENCY)),
                        traffic.latency("scs-outbox, CDC mode", new Cdc(connect, true)),
                        traffic.latency("scs-outbox", new LiveOutbox(false)),
                        traffic.latency("scs-outbox, exactly once", new LiveOutbox(false, EXACTLY_ONCE)),
                        traffic.latency(
                                "scs-outbox, a million scheduled",
                                new LiveOutbox(Scheduling.withLater(million.messages()), false)),
                        traffic.latency("scs-outbox, not the holder", new LiveOutbox(true))));
        rows.put("latency-far", Steady.atADistance(servers));
        rows.put("old-snapshot", Steady.behindASnapshot(servers, Duration.ofMillis(million.messages() * 6L / 10)));
        rows.put("outboxes", ManyOutboxes.row(servers));
        rows.put("refusal", Troubles.refusal(servers));
        rows.put("held-keys", Troubles.heldKeys(servers));
        rows.put("destinations", Troubles.manyDestinations(servers));
        rows.put("capture", Captures.row(servers, 1, 1, Duration.ZERO));
        rows.put("capture8", Captures.row(servers, 8, 1, Duration.ZERO));
        rows.put("capture-far", Captures.row(servers, 1, 1, Duration.ofMillis(2)));
        rows.put("capture100", Captures.row(servers, 1, 100, Duration.ZERO));
        rows.put("capture100-far", Captures.row(servers, 1, 100, Duration.ofMillis(2)));
        Traffic.Sustained[] latest = new Traffic.Sustained[1];
        Function<Boolean, Duration> time = warmUp -> Duration.ofSeconds(warmUp ? 4 : 8);
        rows.put(
                "sustained",
                Row.of(
                        "8 writers, end to end",
                        RATE,
                        new Row.Entry(
                                "Spring Modulith, delivered",
                                warmUp -> traffic.sustain(new Modulith(), time.apply(warmUp))
                                        .delivered()),
                        new Row.Entry("scs-outbox, delivered", warmUp -> {
                            latest[0] = traffic.sustain(new LiveOutbox(false), time.apply(warmUp));
                            System.out.printf(
                                    "(backlog at most %d, then %d) ", latest[0].firstPeak(), latest[0].secondPeak());
                            return latest[0].delivered();
                        }),
                        new Row.Entry("scs-outbox, written", warmUp -> latest[0].written())));
        rows.put("inbox", Inboxes.row(servers, million.messages()));
        rows.put("inbox-batches", InboxBatches.row(servers));
        rows.put("monitoring", Monitoring.row(servers, million));
        rows.put("idle", Idling.row(servers, million.messages()));
    }

    private static Store postgres() {
        return SqlStore.on(SqlServer.POSTGRESQL);
    }
}
