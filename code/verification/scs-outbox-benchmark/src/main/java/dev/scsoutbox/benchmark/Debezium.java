package dev.scsoutbox.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.scsoutbox.fixtures.SqlStore;
import dev.scsoutbox.servers.ConnectCluster;
import dev.scsoutbox.servers.Slot;
import dev.scsoutbox.servers.SqlServer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.transaction.support.TransactionTemplate;

/** Debezium's outbox router. It deletes nothing. */
record Debezium(Supplier<ConnectCluster> workers, Mode mode) implements Contender, LiveContender {

    /** It works from PostgreSQL's log. Only a connector that has never sent anything reads the table, in storage order. */
    enum Mode {
        LOG,
        LOG_FOR_LATENCY,
        LOG_EXACTLY_ONCE,
        FIRST_SNAPSHOT
    }

    private static final String COLUMNS = "outbox (id, aggregatetype, aggregateid, payload)";

    @Override
    public Drain prepare(Workload workload, Sink sink) {
        Connector connector = new Connector();
        workers.get().tell(connector.name, "stop");
        connector.slot.awaitStreaming(false);
        workload.batches().forEach(numbers -> connector.insert(workload, sink, numbers));
        connector.store.checkpoint();
        return new Drain() {
            @Override
            public void start() {
                workers.get().tell(connector.name, "resume");
            }

            @Override
            public void close() {
                connector.close();
            }
        };
    }

    @Override
    public Live start(Workload workload, Sink sink) {
        Connector connector = new Connector();
        TransactionTemplate transactions =
                new TransactionTemplate(new DataSourceTransactionManager(connector.connection));
        return new Live(transactions, number -> connector.insert(workload, sink, List.of(number)), connector::close);
    }

    @Override
    public boolean keepsOrder() {
        return false;
    }

    private final class Connector {

        final SqlStore store = SqlStore.on(SqlServer.POSTGRESQL);
        final Slot slot = Slot.in(store.database());
        final String name = slot.name();
        final SingleConnectionDataSource connection = store.connect();

        Connector() {
            store.jdbc()
                    .execute(
                            "CREATE TABLE outbox (id uuid PRIMARY KEY, aggregatetype varchar(255) NOT NULL, aggregateid varchar(255) NOT NULL, payload bytea)");
            boolean forLatency = mode == Mode.LOG_FOR_LATENCY;
            Map<String, String> config = new HashMap<>(Map.of(
                    "connector.class",
                    "io.debezium.connector.postgresql.PostgresConnector",
                    "plugin.name",
                    "pgoutput",
                    "snapshot.mode",
                    mode == Mode.FIRST_SNAPSHOT ? "initial" : "no_data",
                    "table.include.list",
                    "public.outbox",
                    "publication.autocreate.mode",
                    "filtered"));
            config.putAll(Map.of(
                    "transforms",
                    "outbox",
                    "transforms.outbox.type",
                    "io.debezium.transforms.outbox.EventRouter",
                    "transforms.outbox.route.topic.replacement",
                    "${routedByValue}",
                    "value.converter",
                    "io.debezium.converters.BinaryDataConverter",
                    "value.converter.delegate.converter.type",
                    "org.apache.kafka.connect.json.JsonConverter",
                    "extended.headers.enabled",
                    "false",
                    "tombstones.on.delete",
                    "false"));
            config.putAll(Map.of(
                    "max.batch.size",
                    "8192",
                    "max.queue.size",
                    "32768",
                    "poll.interval.ms",
                    forLatency ? "1" : "10",
                    "producer.override.acks",
                    "all",
                    "producer.override.batch.size",
                    "262144",
                    "producer.override.linger.ms",
                    forLatency ? "0" : "20"));
            if (mode == Mode.LOG_EXACTLY_ONCE) {
                config.put("exactly.once.support", "required");
            }
            workers.get().create(name, store.database(), config);
            slot.awaitStreaming(true);
        }

        void insert(Workload workload, Sink sink, List<Integer> numbers) {
            SqlStore.insert(
                    new JdbcTemplate(connection),
                    COLUMNS,
                    numbers,
                    number -> List.of(
                            new UUID(0, number),
                            sink.destination(0),
                            new String(workload.key(number), UTF_8),
                            workload.payload(number)));
        }

        void close() {
            workers.get().delete(name);
            slot.drop();
            connection.destroy();
            store.close();
        }
    }
}
